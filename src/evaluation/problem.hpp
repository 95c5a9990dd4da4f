#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/table/dataset.hpp"
#include "preprocess/encoder.hpp"

namespace moviola {

/// What is predicted. Text labels count as 1, 2, 3, ... in their order.
struct Target {
  std::string name;
  bool is_text = false;
  bool is_ordered = true;  ///< False for text labels in no stated order, which only a classifier can learn.
  std::vector<double> class_values;  ///< Ascending. Empty unless it is text or has few distinct whole values.
  std::vector<std::string> class_names;

  /// The position in class_values of the nearest class at or above `value`.
  [[nodiscard]] std::size_t class_of(double value) const;
  /// A label's name for a text target, and otherwise the number.
  [[nodiscard]] std::string text(double value) const;
};

/// A data set made ready for experiments: its target as numbers, and the rows that take part.
class Problem {
 public:
  /// `split_columns` are no default features.
  Problem(std::shared_ptr<const Dataset> dataset, const std::vector<Name>& split_columns);

  [[nodiscard]] const Dataset& dataset() const { return *dataset_; }
  /// The data set's rows, then the test file's.
  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const std::vector<double>& truth() const { return truth_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] const Rows& test_file_rows() const { return test_file_rows_; }
  [[nodiscard]] const std::vector<const Column*>& default_features() const { return default_features_; }
  /// Text columns that name their rows rather than describe them, and so are no default features.
  [[nodiscard]] const std::vector<const Column*>& identifiers() const { return identifiers_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// A column to predict from. Throws InputError for the target and for other outcomes.
  [[nodiscard]] const Column& input(const Name& name) const;
  /// Refuses a missing value in `column`, or drops its rows where the spec says so.
  void require_complete(const Column& column, bool could_impute);

 private:
  void read_target();
  void drop_incomplete(Rows& rows, const Column& column, bool could_impute);

  std::shared_ptr<const Dataset> dataset_;
  std::shared_ptr<const Table> table_;
  const Column* target_column_;
  Target target_;
  std::vector<double> truth_;
  Rows rows_;
  Rows test_file_rows_;
  std::vector<const Column*> default_features_;
  std::vector<const Column*> identifiers_;
  std::vector<std::string> notes_;
};

}  // namespace moviola

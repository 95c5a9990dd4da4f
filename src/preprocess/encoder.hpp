#pragma once

#include <armadillo>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "data/table/table.hpp"
#include "preprocess/step.hpp"
#include "preprocess/transform.hpp"

namespace moviola {

struct Feature {
  const Column* column = nullptr;
  bool categorical = false;
  Transform transform = Transform::none;
};

/// What is done with a category and with a missing value.
struct EncodingOptions {
  std::optional<Imputation> imputation;
  bool whole_categories = false;  ///< One input, the level's position, in place of an input per level.
  bool keeps_missing = false;     ///< As NaN, unless it is imputed.
};

/// Turns a table's columns into a matrix: a number stays one input, and a category becomes one per level.
class Encoder {
 public:
  struct Input {
    std::string name;
    ColumnKind kind = ColumnKind::number;
    bool categorical = false;
    std::vector<std::string> levels;  ///< Those seen in training, sorted. Any other gives all zeros.
    std::optional<double> fill;       ///< For missing numbers. A missing category gives all zeros.
    /// Of a number, in training. NaN in a file that is older than these.
    double lowest = kMissing;
    double highest = kMissing;
    Transform transform = Transform::none;
  };

  static Encoder fit(const std::vector<Feature>& features, const Rows& rows, const EncodingOptions& options);
  /// The width that `fit` would give, at a fraction of its cost.
  static arma::uword width_of(const std::vector<Feature>& features, const Rows& rows, bool whole_categories);
  /// Reads and writes its keys of a saved model.
  static Encoder restore(const Json& saved);
  void save(Json& saved) const;
  /// `used` has a flag for each column. Drops the inputs with none set, and sets all those of the others.
  void drop_unused(std::vector<bool>& used);

  [[nodiscard]] bool accepts_missing(const Input& input) const { return input.fill || keeps_missing_; }
  /// Whether its matrices may hold NaN.
  [[nodiscard]] bool leaves_gaps() const { return keeps_missing_ || whole_categories_; }
  [[nodiscard]] std::vector<InputColumn> columns() const;
  [[nodiscard]] const std::vector<Input>& inputs() const { return inputs_; }
  [[nodiscard]] arma::uword width() const;
  /// `columns` holds one for each of inputs().
  [[nodiscard]] arma::mat encode(const std::vector<const Column*>& columns, const Rows& rows) const;
  /// The same, but with each category as one input, as if `whole_categories` were set.
  [[nodiscard]] arma::mat encode_whole(const std::vector<const Column*>& columns, const Rows& rows) const;

 private:
  [[nodiscard]] arma::mat encode(const std::vector<const Column*>& columns, const Rows& rows,
                                 bool whole) const;

  std::vector<Input> inputs_;
  bool whole_categories_ = false;
  bool keeps_missing_ = false;
};

}  // namespace moviola

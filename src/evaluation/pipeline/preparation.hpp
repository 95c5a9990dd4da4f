#pragma once

#include <string>
#include <vector>

#include "evaluation/pipeline/fold_knowledge.hpp"
#include "evaluation/pipeline/pipeline.hpp"

namespace moviola {

using ColumnFinder = std::function<const Column&(const std::string& name)>;
ColumnFinder columns_of(const Table& table);

/// The fitted steps on either side of a model: from a table's rows to inputs, and from outputs to a forecast.
struct Preparation {
  Encoder encoder;
  std::vector<FittedStepPtr> steps;
  std::vector<std::string> named_columns;
  TargetScale scale;
  std::map<std::string, std::vector<double>> figures;  ///< The steps', which are not saved.
  std::vector<Curve> curves;
  /// A restored one does without the features that its steps drop. If there are any, this says which of the
  /// first step's inputs the encoder still gives; the others are zeros. It is then not fit to be saved again.
  std::vector<bool> encoded;

  [[nodiscard]] bool reads(const std::string& column) const;
  /// How many inputs the model gets.
  [[nodiscard]] arma::uword width() const { return steps.empty() ? encoder.width() : steps.back()->width(); }
  /// Throws FitError if they overflow.
  [[nodiscard]] Inputs inputs(const ColumnFinder& find, const Rows& rows) const;
  /// The same from the encoder's matrix, without the named columns.
  [[nodiscard]] Inputs inputs(arma::mat x) const;
  /// The encoder's.
  [[nodiscard]] std::vector<const Column*> columns(const ColumnFinder& find) const;

  /// Reads and writes its keys of a saved model.
  static Preparation restore(const Json& saved);
  void save(Json& saved) const;
};

/// A fold as a model takes it. Pipelines with one preparation_key share it.
struct PreparedFold {
  std::shared_ptr<const Preparation> preparation;
  Samples train;
  std::int64_t last_step = 0;  ///< Of a series model's training rows.
  std::shared_ptr<const Rows> test_rows;
  /// As Outlook::origins. If it is empty, each test row is predicted from its own columns, which `test`
  /// holds, unless the model does without their matrix.
  std::vector<std::int64_t> origins;
  std::optional<Inputs> test;
};

/// About the size of one, with so many inputs.
std::size_t prepared_fold_bytes(const Problem& problem, std::size_t width);

std::vector<const Column*> feature_columns(const std::vector<Feature>& features);

/// Gives a fold whose preparation is settled its test rows. `train` is called only for a forecast that reads
/// the past. `inputs` makes PreparedFold::test; without it, the rows are to be predicted from the table.
void add_test_rows(PreparedFold& prepared, const Design& design, bool is_series, Foresight foresight,
                   Rows test, const std::function<Rows()>& train,
                   const std::function<Inputs(const Rows&)>& inputs);

/// Fits the steps on the fold's training rows alone. The samples' memos draw on the budget of `memo`.
PreparedFold prepare_fold(const Design& design, const Pipeline& pipeline, Fold fold, Foresight foresight,
                          Random random, const Memo& memo);

}  // namespace moviola

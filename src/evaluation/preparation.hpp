#pragma once

#include <string>
#include <vector>

#include "evaluation/metrics/metrics.hpp"
#include "evaluation/pipeline.hpp"
#include "evaluation/splits/split.hpp"

namespace moviola {

/// The fitted steps on either side of a model: from a table's rows to inputs, and from outputs to a forecast.
struct Preparation {
  Encoder encoder;
  std::vector<AffineStep> steps;
  std::vector<std::string> named_columns;
  bool classifies = false;
  double target_centre = 0;
  double target_spread = 1;
  double lowest_label = 0;
  double highest_label = 0;

  /// `columns` holds one for each of the encoder's inputs.
  [[nodiscard]] Inputs inputs(const Table& table, const std::vector<const Column*>& columns,
                              const Rows& rows) const;
  /// Throws FitError unless every prediction is finite.
  [[nodiscard]] Forecast forecast(Predictions predictions, const Target& target) const;
};

/// A fold as a model takes it. Pipelines with one preparation_key share it.
struct PreparedFold {
  Preparation preparation;
  Samples train;
  Inputs test;
  Rows test_rows;
  Tally baseline;  ///< Of the trivial forecast.
};

/// Fits the steps on the fold's training rows alone. The samples' memos draw on the budget of `memo`.
PreparedFold prepare_fold(const Problem& problem, const Pipeline& pipeline, Fold fold, Random random,
                          const Memo& memo);

/// prepare_fold, kept in `memo` under the pipeline's preparation_key and `fold_name`. It has at most `width`
/// columns.
std::shared_ptr<const PreparedFold> shared_fold(const Problem& problem, const Pipeline& pipeline,
                                                std::size_t width, const std::string& fold_name,
                                                const std::function<Fold()>& fold, Random random,
                                                const Memo& memo);

/// Checks the model against the samples' size, and trains it.
Fit train(const Pipeline& pipeline, const PreparedFold& fold, Random random);

}  // namespace moviola

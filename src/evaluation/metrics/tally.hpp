#pragma once

#include <vector>

#include "evaluation/metrics/metric.hpp"

namespace moviola {

/// Sums over test rows from which the usual metrics follow, and which add up over folds.
struct Tally {
  double rows = 0;  ///< Those with a target.
  double prediction = 0;
  double squared_error = 0;
  double absolute_error = 0;
  double relative_error = 0;
  double zero_targets = 0;
  double hits = 0;
  double truth_mean = 0;
  double truth_scatter = 0;  ///< The sum of squares about truth_mean.
  double ranked_probability = 0;
  double log_loss = 0;
  double brier = 0;
  double unscored_rows = 0;  ///< Those without a target, which only `prediction` takes in.

  Tally& operator+=(const Tally& other);
};

/// A `truth` of NaN is a row without a target.
Tally tally_of(const Target& target, const arma::vec& truth, const Forecast& forecast);

/// The metrics that follow from a Tally.
std::vector<Component<Metric>> summed_metrics();

}  // namespace moviola

#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluation/problem.hpp"
#include "evaluation/results.hpp"

namespace moviola {

/// Predictions in the target's units.
struct Forecast {
  arma::vec value;
  arma::vec label;  ///< Rounded half up and clipped to the training labels' range; a classifier's pick.
  arma::vec sd;
  arma::mat probabilities;
};

/// Sums over test rows from which every metric follows, and which add up over folds.
struct Tally {
  double rows = 0;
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

  Tally& operator+=(const Tally& other);
};

Tally score(const Forecast& forecast, const Problem& problem, const Rows& rows);

/// What the training targets alone predict for `count` rows: their mean, their most frequent label, and their
/// class frequencies.
Forecast trivial_forecast(const Problem& problem, const Rows& train, std::size_t count);

struct Metric {
  /// The part of a Forecast that it scores.
  enum class Uses { value, label, probabilities };

  Measure measure;
  Uses uses;
  std::string help;
  double (*compute)(const Tally&);

  /// Why compute() gives NaN.
  [[nodiscard]] std::string why_undefined(const Tally& tally) const;
  /// The trivial forecast that it scores, in words.
  [[nodiscard]] std::string baseline() const;
};

std::span<const Metric> metrics();
/// Throws InputError with the nearest name.
const Metric& find_metric(const Name& name);

}  // namespace moviola

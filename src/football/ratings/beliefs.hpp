#pragma once

#include <initializer_list>

namespace moviola::football {

constexpr double squared(double value) { return value * value; }

/// A normal belief about the sum of a `level` that lasts and a `form` that fades.
struct Belief {
  double level = 0;
  double form = 0;
  double level_variance = 0;
  double covariance = 0;
  double form_variance = 0;

  [[nodiscard]] double sum() const { return level + form; }
  /// The form fades, and its standard deviation returns to `form_spread`. The level's grows by
  /// `weekly_drift`.
  void let_time_pass(double days, double form_spread, double weekly_drift);
};

/// A belief, and how many times it counts in a measurement.
struct Term {
  Belief& belief;
  double weight = 1;
};

/// One step of a Kalman filter, on a measurement of the terms' sum that is `miss` above what was expected.
/// `noise` is its variance. Covariances between the terms are dropped.
void observe(std::initializer_list<Term> terms, double miss, double noise);

}  // namespace moviola::football

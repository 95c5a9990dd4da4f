#pragma once

#include "models/model.hpp"

namespace moviola {

/// A class that the training rows lack counts as this much of a row, so that it is never called impossible.
inline constexpr double kAbsentClassWeight = 0.5;

/// Rows of each class.
inline arma::vec weighted_class_counts(const Samples& samples) {
  arma::vec counts(samples.class_count);
  for (const double label : samples.y) ++counts[static_cast<arma::uword>(label)];
  return counts.replace(0, kAbsentClassWeight);
}

}  // namespace moviola

#pragma once

#include "models/model.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {

/// A class that the training rows lack counts as this much of a row, so that it is never called impossible.
inline constexpr double kAbsentClassWeight = 0.5;

/// Rows of each class.
inline arma::vec weighted_class_counts(const Samples& samples) {
  arma::vec counts(samples.class_count);
  for (const double label : samples.y) ++counts[static_cast<arma::uword>(label)];
  return counts.replace(0, kAbsentClassWeight);
}

inline arma::vec saved_class_shares(const Json& saved, std::optional<arma::uword> classes = std::nullopt) {
  arma::vec shares = vector_from_json(saved, classes);
  if (arma::any(shares < 0) || std::abs(arma::accu(shares) - 1) > 1e-9) {
    throw InputError("expected probabilities that sum to 1");
  }
  return shares;
}

inline arma::vec training_class_shares(const Samples& samples) {
  return arma::normalise(weighted_class_counts(samples), 1);
}

}  // namespace moviola

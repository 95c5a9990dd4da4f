#pragma once

#include <vector>

#include "models/series/likelihood.hpp"

namespace moviola::arima {

struct Estimate {
  Shape shape;
  std::vector<double> coefficients;
  double mean = 0;
  double variance = 0;        ///< Of the shocks.
  double log_likelihood = 0;  ///< Infinite when the variance is zero.
  bool cap_reached = false;

  [[nodiscard]] double aic() const { return 2 * (shape.parameters() - log_likelihood); }
};

/// Exact Gaussian maximum likelihood, over stationary and invertible models.
Estimate estimate(const Likelihood& likelihood, const Shape& shape);

/// Of the coefficients, then of the mean if there is one, from the likelihood's curvature. They are NaN where
/// the maximum is no peak.
arma::vec standard_errors(const Likelihood& likelihood, const Estimate& found);

}  // namespace moviola::arima

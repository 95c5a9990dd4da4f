#pragma once

#include <armadillo>

namespace moviola::arima {

/// An ARMA model of the differenced series.
struct Shape {
  std::size_t p = 0;
  std::size_t q = 0;
  bool with_mean = false;

  /// The shocks' variance counts too.
  [[nodiscard]] std::size_t parameters() const { return p + q + (with_mean ? 2 : 1); }
};

struct Estimate {
  Shape shape;
  arma::vec ar;
  arma::vec ma;  ///< With a plus sign.
  double mean = 0;
  double variance = 0;        ///< Of the shocks.
  double log_likelihood = 0;  ///< Infinite when the variance is zero.
  arma::vec next;             ///< The first max(p, q) forecasts, less the mean.
  bool cap_reached = false;

  [[nodiscard]] double aic() const { return 2 * (shape.parameters() - log_likelihood); }
};

/// Exact Gaussian maximum likelihood, over stationary and invertible models.
Estimate estimate(const arma::vec& series, const Shape& shape);

}  // namespace moviola::arima

#pragma once

#include <armadillo>
#include <stop_token>

namespace moviola {

/// For each variable b: l1 |b| + l2 b^2 / 2, and how near zero its slope must come.
struct VariablePenalties {
  arma::vec l1;
  arma::vec l2;
  arma::vec tolerance;

  [[nodiscard]] double at(const arma::vec& values) const;
  /// The steepest way downhill for any one variable, in tolerances. `slopes` are those of the loss alone.
  [[nodiscard]] double violation(const arma::vec& values, const arma::vec& slopes) const;
};

/// The minimum of the penalties plus a quadratic that has these `slopes` at `start`, to within `slack`
/// tolerances. Past a cap on its passes it returns the best so far.
arma::vec minimise_quadratic(const arma::mat& curvature, arma::vec slopes, arma::vec start,
                             const VariablePenalties& penalties, double slack, const std::stop_token& stop);

}  // namespace moviola

#pragma once

#include <armadillo>
#include <vector>

#include "numeric/regression/centred.hpp"
#include "numeric/regression/spectrum.hpp"

namespace moviola {

/// Rows to regress. The references must outlive it.
struct RegressionRows {
  const arma::mat& x;
  const arma::vec& y;
  const arma::vec& weights;
};

/// The one factorisation that serves every ridge. Weights come with the constant last.
struct LeastSquares {
  /// In the columns' own units, on which a ridge depends. Ask `spectrum.resolves(ridge)`.
  static LeastSquares quick(const RegressionRows& rows);
  static LeastSquares exact(const RegressionRows& rows);
  /// With every column at one spread, so that one of tiny numbers is not taken for a collinear one.
  static LeastSquares evened(const RegressionRows& rows);

  /// For the columns of V, in spreads of the target.
  [[nodiscard]] arma::vec coordinates(double ridge) const;
  [[nodiscard]] arma::vec weights(double ridge) const;
  /// Of `evened`: without a ridge, and corrected in extended precision. Collinear columns share their weight.
  [[nodiscard]] arma::vec refined_weights(const RegressionRows& rows) const;
  /// Of `evened`: with a ridge in the columns' own units, however far apart those are. It is cubic in
  /// columns.
  [[nodiscard]] arma::vec weights_in_any_units(double ridge) const;

  Centring inputs;
  Centring target;
  Spectrum spectrum;
  arma::vec projected_target;  ///< U'y.
};

/// y - x * weights, in extended precision.
std::vector<long double> precise_residuals(const RegressionRows& rows, const arma::vec& weights);

}  // namespace moviola

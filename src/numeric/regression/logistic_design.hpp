#pragma once

#include <armadillo>
#include <optional>

#include "numeric/regression/class_rows.hpp"
#include "numeric/regression/least_squares.hpp"

namespace moviola {

/// Training rows as the logistic models search them. The search runs in coordinates where the loss curves
/// about equally in every direction, which spares it the inputs' units and correlations.
struct LogisticDesign {
  LogisticDesign(const RegressionRows& rows, arma::uword class_count, double ridge);
  /// Throws FitError if such a table needs too much memory.
  static void check(double rows, double inputs, double weights_per_input);

  /// Takes weights for the columns of `x` to weights for the inputs, as Centring::restore does.
  [[nodiscard]] arma::mat restore(const arma::mat& weights, const arma::rowvec& at_mean) const;
  /// Returns the penalty on weights for the columns of `x`, and adds its derivatives to `slopes`.
  double penalise(const arma::mat& weights, arma::mat& slopes) const;

  ClassRows classes;
  Centring centring;
  /// If there is one, the columns of `x` are its directions: collinear inputs are then settled, and a wide
  /// table has become square.
  std::optional<Spectrum> spectrum;
  arma::mat x;                ///< A row for each of `classes`.
  arma::vec penalty_roots;    ///< The square root of the ridge on each column of `x`.
  arma::mat basis;            ///< weights = basis * coordinates.
  double constant_scale = 0;  ///< The same for a constant.
};

}  // namespace moviola

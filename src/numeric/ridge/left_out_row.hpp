#pragma once

#include <optional>

#include "numeric/regression/least_squares.hpp"

namespace moviola {

/// Ridge regression without one row, as a correction to the fit on all (Sherman and Morrison 1950).
class LeftOutRow {
 public:
  /// `problem` is that of these rows, which have no weights.
  LeftOutRow(LeastSquares problem, const arma::mat& x, const arma::vec& y);

  [[nodiscard]] bool resolves(double ridge) const;
  /// For a ridge that it resolves, with the constant last. Nothing if the row bears so much of the fit that
  /// taking it out would cancel digits.
  [[nodiscard]] std::optional<arma::vec> weights(arma::uword row, double ridge) const;

 private:
  LeastSquares problem_;
  arma::mat directions_;  ///< U', with a column for each row.
  arma::vec target_;      ///< Centred, and in its spreads.
};

}  // namespace moviola

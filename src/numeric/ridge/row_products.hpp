#pragma once

#include "numeric/ridge/shifted_system.hpp"

namespace moviola {

/// XX' of a table with more columns than rows. Ridge regression on any of its rows needs only a part of it.
struct RowProducts {
  explicit RowProducts(arma::mat values);

  arma::vec origin;  ///< The first row, which was taken from all so that large means cost no digits.
  arma::mat x;
  arma::mat products;
};

/// Ridge regression on some of those rows, in its dual form.
class DualRidge {
 public:
  /// `all` must outlive it. `y` has a target for each of `rows`.
  DualRidge(const RowProducts& all, arma::uvec rows, const arma::vec& y);

  /// With the constant last. Nothing unless it is sure of about nine digits.
  [[nodiscard]] std::optional<arma::vec> weights(double ridge) const;

 private:
  const RowProducts& all_;
  arma::uvec rows_;
  double mean_target_;
  arma::vec with_mean_row_;  ///< Each row's product with the mean of the rows.
  std::optional<ShiftedSystem> system_;
};

}  // namespace moviola

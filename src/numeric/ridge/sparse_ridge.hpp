#pragma once

#include <optional>
#include <stop_token>

#include "numeric/regression/centred.hpp"
#include "numeric/ridge/level_matrix.hpp"

namespace moviola {

/// As for a dense matrix, with the columns left in their own units.
Centring centring_of(const LevelMatrix& x, const arma::vec& weights);

/// Ridge regression by conjugate gradients (Hestenes and Stiefel 1952), whose steps each take one pass over
/// the rows however many levels there are.
class SparseRidge {
 public:
  /// The inputs count as multiplied by `factor`, which is 0 for one to leave out. `weights` may be empty.
  SparseRidge(LevelMatrix x, const arma::vec& y, arma::vec weights, const arma::vec& factor);

  [[nodiscard]] const arma::vec& mean() const { return inputs_.mean; }
  [[nodiscard]] double mean_target() const { return target_.mean[0]; }
  /// Without the constant. Nothing unless the steps settle on it to about six digits or more.
  [[nodiscard]] std::optional<arma::vec> weights(double ridge, const std::stop_token& stop) const;

 private:
  LevelMatrix x_;
  arma::vec row_weights_;
  Centring inputs_;
  Centring target_;
  arma::vec y_;          ///< Centred, and in its spreads.
  arma::vec remaining_;  ///< The means that `x_` still has: those of the levels.
  arma::vec inverse_;    ///< 1 / factor, or 0.
};

}  // namespace moviola

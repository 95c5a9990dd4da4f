#pragma once

#include <armadillo>
#include <optional>

namespace moviola {

/// The equations (A + shift I) w = b for any shift, where A is a matrix of products such as X'X. A is brought
/// to tridiagonal form once, which takes a fifth of the time of finding its eigenvectors, and each shift then
/// costs no more than multiplying by A.
class ShiftedSystem {
 public:
  /// `size` is how large the numbers were that A was rounded among, if that is more than its own size.
  ShiftedSystem(arma::mat products, arma::vec right, double size = 0);

  /// Nothing unless it is sure of about nine digits.
  [[nodiscard]] std::optional<arma::vec> solve(double shift) const;

 private:
  void reflect(arma::vec& values, arma::uword step) const;
  /// Those of the factorisation LDL', or nothing if the matrix is not positive definite.
  [[nodiscard]] std::optional<arma::vec> pivots(double shift) const;

  arma::mat reflections_;  ///< As LAPACK's dsytrd leaves them, below the diagonal.
  arma::vec strengths_;
  arma::vec diagonal_;
  arma::vec beside_;
  arma::vec right_;  ///< Reflected.
  double size_;
};

}  // namespace moviola

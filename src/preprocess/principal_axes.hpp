#pragma once

#include <armadillo>
#include <optional>
#include <stop_token>

namespace moviola {

/// X = (x - centre) * factor, which is never held whole. The references must outlive it.
struct ScaledTable {
  const arma::mat& x;
  const arma::vec& centre;
  const arma::vec& factor;
};

struct PrincipalAxes {
  arma::vec squares;  ///< The eigenvalues of X'X, largest first.
  arma::mat vectors;
};

/// There are as many `squares` as the table's shorter side is long, but a large table gives only those
/// `wanted`, if they are few. The vectors are those of the smaller of X'X and XX'. The sum of the squares of
/// X must be finite. Throws FitError if it needs too much memory.
PrincipalAxes principal_axes(const ScaledTable& table, std::optional<arma::uword> wanted,
                             const std::stop_token& stop);

/// Takes some of those vectors, whose eigenvalues are not zero, to the eigenvectors of X'X.
arma::mat loadings_of(const ScaledTable& table, const arma::mat& vectors);

}  // namespace moviola

#pragma once

#include <armadillo>

namespace moviola {

/// What least squares, scaling and correlations need to know of some rows. Those of two sets of rows add up.
struct Moments {
  /// Of a matrix with at least one row.
  static Moments of(arma::mat x);
  Moments& operator+=(const Moments& other);

  double count = 0;
  arma::vec mean;
  arma::vec low;
  arma::vec high;
  arma::mat products;  ///< X'X, of the columns less their means.
};

/// So many rows at a time stay in the cache while their moments are taken.
inline constexpr arma::uword kMomentBlockRows = 1024;

}  // namespace moviola

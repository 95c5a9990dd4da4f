#pragma once

#include <armadillo>

namespace moviola {

/// Whether the values differ by no more than rounding makes them, as 0.3 and 0.1 + 0.2 do. NaN is passed
/// over.
bool is_constant(const arma::vec& values);

/// The largest magnitude; NaN if any value is.
double largest_size(const arma::mat& values);

/// With n - 1 degrees of freedom, for values of any size: their squares may overflow or vanish.
double standard_deviation(const arma::vec& values);

}  // namespace moviola

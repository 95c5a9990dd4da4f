#pragma once

#include <armadillo>

namespace moviola {

/// Whether the values differ by no more than rounding makes them, as 0.3 and 0.1 + 0.2 do. NaN is passed
/// over.
bool is_constant(const arma::vec& values);

/// The largest magnitude; NaN if any value is.
double largest_size(const arma::mat& values);

/// Summed about the first value, so that a large offset costs no digits. There must be a value.
double mean_of(const arma::vec& values);

/// With n - 1 degrees of freedom, for values of any size: their squares may overflow or vanish.
double standard_deviation(const arma::vec& values);
/// The same where mean_of is known.
double standard_deviation(const arma::vec& values, double mean);

}  // namespace moviola

#pragma once

#include <cstddef>
#include <utility>

// The vector loops behind the linear models. Matrices are column-major, and a row's results have the same
// bits whatever its neighbours or its position.
namespace moviola {

struct ColumnMoments {
  double sum = 0;
  double squares = 0;
  double largest = 0;  ///< In magnitude, and not weighted.
};

/// Of (value - origin) * factor. `weights` may be null.
ColumnMoments column_moments(const double* values, const double* weights, std::size_t rows, double origin,
                             double factor);

/// The lowest and the highest value. NaN is passed over, and if that leaves none they are inf and -inf.
std::pair<double, double> column_range(const double* values, std::size_t rows);

double dot_product(const double* left, const double* right, std::size_t rows);

/// out = (value - origin) * factor.
void rescale_column(const double* values, std::size_t rows, double origin, double factor, double* out);

/// out = the nearest whole number, half up, within the bounds.
void round_column(const double* values, std::size_t rows, double lowest, double highest, double* out);

/// out += x * weights. A column whose weight is 0 is not read.
void add_weighted_columns(const double* x, std::size_t rows, const double* weights, std::size_t columns,
                          double* out);

/// Turns each row of scores into probabilities. Unless it is null, `normalisers` gets the logarithm of each
/// row's sum of exponentials.
void softmax_rows(double* scores, std::size_t rows, std::size_t classes, double* normalisers);

}  // namespace moviola

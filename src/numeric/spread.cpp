#include "numeric/spread.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "numeric/regression/columns_simd.hpp"

namespace moviola {

bool is_constant(const arma::vec& values) {
  constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (const double value : values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    if (highest - lowest > kRounding * std::max(std::abs(lowest), std::abs(highest))) return false;
  }
  return true;
}

double largest_size(const arma::mat& values) {
  // Squares cannot cancel, so their sum is NaN only if a value is.
  const ColumnMoments moments = column_moments(values.memptr(), nullptr, values.n_elem, 0, 1);
  return std::isnan(moments.squares) ? moments.squares : moments.largest;
}

double mean_of(const arma::vec& values) {
  const double excess = column_moments(values.memptr(), nullptr, values.n_elem, values[0], 1).sum;
  // Armadillo's is slower, but does not overflow.
  return std::isfinite(excess) ? values[0] + excess / static_cast<double>(values.n_elem) : arma::mean(values);
}

double standard_deviation(const arma::vec& values) {
  return values.empty() ? 0 : standard_deviation(values, mean_of(values));
}

double standard_deviation(const arma::vec& values, double mean) {
  if (values.n_elem < 2) return 0;
  const auto count = static_cast<double>(values.n_elem);
  const ColumnMoments centred = column_moments(values.memptr(), nullptr, values.n_elem, mean, 1);
  const double direct = std::sqrt((centred.squares - centred.sum * centred.sum / count) / (count - 1));
  constexpr double kOrdinary = 1e100;
  if (direct > 1 / kOrdinary && direct < kOrdinary) return direct;
  const double largest = arma::abs(values).max();
  return largest == 0 ? 0 : largest * arma::stddev(values / largest);
}

}  // namespace moviola

#include "numeric/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace moviola {

double quantile(std::span<const double> sorted, double share) {
  if (sorted.empty()) return std::numeric_limits<double>::quiet_NaN();
  const double position = std::clamp(share, 0.0, 1.0) * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - below);
}

PairedTest corrected_t_test(std::span<const double> differences, double test_to_train) {
  const auto count = static_cast<double>(differences.size());
  const double mean = std::accumulate(differences.begin(), differences.end(), 0.0) / count;
  double squares = 0;
  for (const double difference : differences) squares += (difference - mean) * (difference - mean);
  const double error = std::sqrt((1 / count + test_to_train) * squares / (count - 1));
  if (error == 0) return {.mean = mean, .p = mean == 0 ? 1.0 : 0.0};
  if (!std::isfinite(error)) return {.mean = mean, .margin = std::numeric_limits<double>::infinity()};

  namespace math = boost::math;
  using InDoubles = math::policies::policy<math::policies::promote_double<false>>;
  const math::students_t_distribution<double, InDoubles> student(count - 1);
  return {.mean = mean,
          .margin = error * math::quantile(student, 0.975),
          .p = 2 * math::cdf(student, -std::abs(mean) / error)};
}

std::vector<double> holm_adjusted(std::span<const double> p_values, std::size_t family) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t test) { return p_values[test]; });
  std::vector<double> adjusted(p_values.size());
  std::size_t left = std::max(family, p_values.size());
  double highest = 0;
  for (const std::size_t test : order) {
    highest = std::max(highest, static_cast<double>(left--) * p_values[test]);
    adjusted[test] = std::min(highest, 1.0);
  }
  return adjusted;
}

}  // namespace moviola

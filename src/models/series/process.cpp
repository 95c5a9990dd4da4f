#include "models/series/process.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace moviola::arima {
namespace {

/// The Durbin-Levinson step: the last of `values` is a partial autocorrelation, and the others are the
/// autoregression that it extends.
void add_last_lag(std::span<double> values) {
  const double partial = values.back();
  if (partial == 0) return;
  for (std::size_t low = 0, high = values.size() - 1; low < high--; ++low) {
    const double old_low = values[low];
    values[low] -= partial * values[high];
    if (low < high) values[high] -= partial * old_low;
  }
}

/// Undoes add_last_lag.
void remove_last_lag(std::span<double> values) {
  const double partial = values.back();
  if (partial == 0) return;
  const double scale = 1 / (1 - partial * partial);
  for (std::size_t low = 0, high = values.size() - 1; low < high--; ++low) {
    const double old_low = values[low];
    values[low] = (old_low + partial * values[high]) * scale;
    if (low < high) values[high] = (values[high] + partial * old_low) * scale;
  }
}

/// With B the lag: (1 + sign plain(B)) (1 + sign seasonal(B^period)) = 1 + sign product(B).
void multiply_factors(std::span<const double> plain, std::span<const double> seasonal, std::size_t period,
                      double sign, std::span<double> product) {
  std::fill(std::ranges::copy(plain, product.begin()).out, product.end(), 0);
  for (std::size_t season = 0; season < seasonal.size(); ++season) {
    const std::size_t lag = (season + 1) * period;
    product[lag - 1] += seasonal[season];
    for (std::size_t at = 0; at < plain.size(); ++at)
      product[lag + at] += sign * seasonal[season] * plain[at];
  }
}

/// Fills in the autocorrelations of an autoregression, from lag 0. Returns the share of its variance that is
/// due to the latest shock, or NaN if it is not stationary.
double autocorrelate(std::span<const double> ar, std::span<double> correlations) {
  std::array<double, kMaxLag> room;
  const std::span steps(room.begin(), std::ranges::copy(ar, room.begin()).out);
  for (std::size_t lag = ar.size(); lag > 0; --lag) remove_last_lag(steps.first(lag));
  correlations[0] = 1;
  double unexplained = 1;
  for (std::size_t lag = 1; lag <= ar.size(); ++lag) {
    const double partial = steps[lag - 1];
    double sum = partial * unexplained;
    for (std::size_t back = 1; back < lag; ++back) sum += steps[back - 1] * correlations[lag - back];
    correlations[lag] = sum;
    unexplained *= std::abs(partial) < 1 ? 1 - partial * partial : std::numeric_limits<double>::quiet_NaN();
    add_last_lag(steps.first(lag));
  }
  for (std::size_t lag = ar.size() + 1; lag < correlations.size(); ++lag) {
    double sum = 0;
    for (std::size_t back = ar.size(); back > 0; --back) sum += ar[back - 1] * correlations[lag - back];
    correlations[lag] = sum;
  }
  return unexplained;
}

}  // namespace

std::vector<double> Differences::weights() const {
  std::vector<double> product;
  for (std::size_t difference = 0; difference < count(); ++difference) {
    const std::size_t lag = difference < plain ? 1 : period;
    std::vector<double> longer(product.size() + lag);
    multiply_factors(product, std::array{1.0}, lag, -1, longer);
    product = std::move(longer);
  }
  return product;
}

std::size_t Shape::memory() const {
  return std::max<std::size_t>({p + seasonal_p * period, q + seasonal_q * period, 1});
}

void partials_to_coefficients(const Shape& shape, std::span<double> values) {
  const Factors factors(shape, values);
  for (const std::span factor : {factors.ar, factors.ma, factors.seasonal_ar, factors.seasonal_ma}) {
    for (std::size_t lag = 2; lag <= factor.size(); ++lag) add_last_lag(factor.first(lag));
  }
  for (const std::span factor : {factors.ma, factors.seasonal_ma}) {
    for (double& value : factor) value = -value;
  }
}

void Process::set(const Shape& shape, std::span<const double> coefficients) {
  const Factors factors(shape, coefficients);
  ar.resize(shape.memory());
  ma.resize(ar.size());
  multiply_factors(factors.ar, factors.seasonal_ar, shape.period, -1, ar);
  multiply_factors(factors.ma, factors.seasonal_ma, shape.period, 1, ma);

  // The process's autocovariances are the convolution of those of its two parts.
  const std::size_t ma_reach = shape.q + shape.seasonal_q * shape.period;
  std::array<double, 2 * kMaxLag + 1> of_ar;
  const double unexplained = autocorrelate(std::span(ar).first(shape.p + shape.seasonal_p * shape.period),
                                           std::span(of_ar).first(memory() + ma_reach + 1));
  std::array<double, kMaxLag + 1> of_ma;
  of_ma[0] = 1;
  std::copy_n(ma.begin(), ma_reach, of_ma.begin() + 1);
  for (std::size_t first = 0; first < ma_reach; ++first) {
    if (ma[first] == 0) continue;
    for (std::size_t second = first; second < ma_reach; ++second)
      of_ma[second - first] += ma[first] * ma[second];
  }
  autocovariances.assign(memory() + 1, 0);
  for (std::size_t gap = 0; gap <= ma_reach; ++gap) {
    if (of_ma[gap] == 0) continue;
    const double weight = of_ma[gap] / (gap == 0 ? 2 * unexplained : unexplained);
    for (std::size_t lag = 0; lag <= memory(); ++lag) {
      autocovariances[lag] += weight * (of_ar[lag + gap] + of_ar[lag > gap ? lag - gap : gap - lag]);
    }
  }
}

}  // namespace moviola::arima

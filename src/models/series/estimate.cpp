#include "models/series/estimate.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "models/series/filter.hpp"
#include "numeric/minimize.hpp"

namespace moviola::arima {
namespace {

/// The Durbin-Levinson step: adds a lag with this partial autocorrelation to an autoregression.
void add_lag(Lags& coefficients, std::size_t lag, double partial) {
  for (std::size_t low = 1, high = lag - 1; low <= high; ++low, --high) {
    const double old_low = coefficients[low];
    coefficients[low] -= partial * coefficients[high];
    if (low < high) coefficients[high] -= partial * old_low;
  }
  coefficients[lag] = partial;
}

std::size_t memory_of(const Shape& shape) { return std::max<std::size_t>({shape.p, shape.q, 1}); }

/// Any point gives a stationary and invertible process, since it sets partial autocorrelations (Jones 1980).
/// Those of the MA part are sines, so that the search can reach a unit root, where the maximum often lies.
void set_process(Process& process, const Shape& shape, std::span<const double> point) {
  const std::size_t memory = memory_of(shape);
  std::array<double, 2 * kMaxLags + 1> of_ar;  // The autocorrelations of the AR part alone.
  of_ar[0] = 1;
  double unexplained = 1;
  for (std::size_t lag = 1; lag <= memory + shape.q; ++lag) {
    of_ar[lag] = 0;
    for (std::size_t back = 1; back < lag && back <= shape.p; ++back) {
      of_ar[lag] += process.ar[back] * of_ar[lag - back];
    }
    if (lag > shape.p) continue;
    const double partial = std::tanh(point[lag - 1]);
    of_ar[lag] += partial * unexplained;
    unexplained *= 1 - partial * partial;
    add_lag(process.ar, lag, partial);
  }
  for (std::size_t lag = 1; lag <= shape.q; ++lag)
    add_lag(process.ma, lag, std::sin(point[shape.p + lag - 1]));
  for (std::size_t lag = 1; lag <= shape.q; ++lag) process.ma[lag] = -process.ma[lag];
  process.ma[0] = 1;

  std::fill_n(process.autocovariances.begin(), memory + 1, 0);
  for (std::size_t gap = 0; gap <= shape.q; ++gap) {
    double of_ma = 0;
    for (std::size_t at = gap; at <= shape.q; ++at) of_ma += process.ma[at] * process.ma[at - gap];
    of_ma /= gap == 0 ? 2 * unexplained : unexplained;
    for (std::size_t lag = 0; lag <= memory; ++lag) {
      process.autocovariances[lag] += of_ma * (of_ar[lag + gap] + of_ar[lag > gap ? lag - gap : gap - lag]);
    }
  }
}

/// Minus twice the log likelihood per value, less a constant, with the mean and the variance at their best.
class Deviance {
 public:
  Deviance(std::span<const double> series, const Shape& shape)
      : series_(series), shape_(shape), processes_(2 * (shape.p + shape.q)), filtered_(processes_.size()) {}

  /// Central differences cost one pass over the series, since their points fill the lanes of a vector. Their
  /// mean stands in for the value.
  double operator()(std::span<const double> point, std::span<double> gradient) {
    constexpr double kStep = 1e-5;
    if (point.empty()) return 0;
    for (std::size_t index = 0; index < processes_.size(); ++index) {
      moved_.assign(point.begin(), point.end());
      moved_[index / 2] += index % 2 == 0 ? kStep : -kStep;
      set_process(processes_[index], shape_, moved_);
    }
    filter(series_, shape_.with_mean, memory_of(shape_), processes_, filtered_);
    double sum = 0;
    for (std::size_t at = 0; at < point.size(); ++at) {
      const double above = value(2 * at);
      const double below = value(2 * at + 1);
      gradient[at] = (above - below) / (2 * kStep);
      sum += above + below;
    }
    if (std::isfinite(sum)) return sum / processes_.size();
    constexpr double kWall = 100;  // White noise has a value of -1.
    std::ranges::copy(point, gradient.begin());
    return kWall;
  }

 private:
  [[nodiscard]] double value(std::size_t index) const {
    // So near a unit root of the AR part, the filter loses too many digits.
    constexpr double kLargestVariance = 1e11;
    if (!(processes_[index].autocovariances[0] < kLargestVariance)) return arma::datum::nan;
    // The 1 keeps the value away from zero, where a relative tolerance would never be met.
    return std::log(filtered_[index].squares / series_.size()) +
           filtered_[index].log_determinant / series_.size() - 1;
  }

  std::span<const double> series_;
  Shape shape_;
  std::vector<Process> processes_;
  std::vector<Filtered> filtered_;
  std::vector<double> moved_;
};

/// With MA terms the likelihood has several maxima, which differ in where an MA root nears the unit circle,
/// often beside an AR root that almost cancels it. Each start puts such roots at another frequency.
std::vector<std::vector<double>> starting_points(const Shape& shape) {
  std::vector<std::vector<double>> points;
  const auto add = [&](const std::vector<double>& partials) {
    if (partials.size() > shape.q) return;
    std::vector<double>& point = points.emplace_back(shape.p + shape.q);
    for (std::size_t at = 0; at < partials.size(); ++at) {
      if (partials.size() <= shape.p) point[at] = std::atanh(partials[at]);
      point[shape.p + at] = std::asin(partials[at]);
    }
  };
  add({});
  add({0.9});
  add({-0.9});
  for (const double cosine : {-0.7, 0.0, 0.7}) add({cosine, -0.8});
  return points;
}

Minimum lowest_deviance(std::span<const double> series, const Shape& shape) {
  const SmoothObjective deviance = Deviance(series, shape);
  Minimum best{.value = arma::datum::inf};
  for (std::vector<double>& start : starting_points(shape)) {
    Minimum found =
        minimize(deviance, std::move(start), {.max_evaluations = 2000, .relative_tolerance = 1e-11});
    if (found.value < best.value) best = std::move(found);
  }
  return best;
}

}  // namespace

Estimate estimate(const arma::vec& series, const Shape& shape) {
  const std::size_t forecasts = std::max(shape.p, shape.q);
  if (series.min() == series.max() && (shape.with_mean || series[0] == 0)) {
    return {shape, arma::vec(shape.p), arma::vec(shape.q),  series[0],
            0,     arma::datum::inf,   arma::vec(forecasts)};
  }
  const double count = series.n_elem;
  const double centre = shape.with_mean ? arma::mean(series) : 0;
  const double scale = arma::norm(series - centre) / std::sqrt(count);
  if (!std::isnormal(scale * scale))
    throw FitError("arima cannot square numbers of this size; rescale the target");
  const arma::vec scaled = (series - centre) / scale;
  const std::span values(scaled.memptr(), scaled.n_elem);

  const Minimum best = lowest_deviance(values, shape);
  Process process;
  set_process(process, shape, best.point);
  Filtered filtered;
  filter(values, shape.with_mean, memory_of(shape), {&process, 1}, {&filtered, 1});
  const double variance = scale * scale * (filtered.squares / count);
  return {.shape = shape,
          .ar = arma::vec(process.ar.data() + 1, shape.p),
          .ma = arma::vec(process.ma.data() + 1, shape.q),
          .mean = centre + scale * filtered.mean,
          .variance = variance,
          .log_likelihood =
              -(count * (std::log(2 * arma::datum::pi * variance) + 1) + filtered.log_determinant) / 2,
          .next = scale * arma::vec(filtered.next.data(), forecasts),
          .cap_reached = best.status == Minimum::Status::cap_reached};
}

}  // namespace moviola::arima

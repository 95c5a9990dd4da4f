#include "models/series/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/minimize.hpp"

namespace moviola::arima {
namespace {

/// Minus twice the log likelihood per value, less a constant, with the mean and the variance at their best.
double deviance_of(const Filtered& filtered, double count) {
  if (!(filtered.variance < kLargestVariance)) return arma::datum::nan;
  // The 1 keeps the value away from zero, where a relative tolerance would never be met.
  return std::log(filtered.squares / count) + filtered.log_determinant / count - 1;
}

/// The partial autocorrelation that a coordinate of the search stands for. Those of the MA parts are sines,
/// so that the search can reach a unit root, where the maximum often lies.
double partial_at(const Shape& shape, std::size_t index, double coordinate) {
  const bool is_ar =
      index < shape.p || (index >= shape.p + shape.q && index < shape.terms() - shape.seasonal_q);
  return is_ar ? std::tanh(coordinate) : std::sin(coordinate);
}

void set_partials(const Shape& shape, std::span<const double> point, std::vector<double>& partials) {
  partials.resize(point.size());
  for (std::size_t at = 0; at < point.size(); ++at) partials[at] = partial_at(shape, at, point[at]);
}

class Deviance {
 public:
  Deviance(const Likelihood& likelihood, const Shape& shape)
      : likelihood_(likelihood), shape_(shape), moved_(2 * shape.terms()), filtered_(moved_.size()) {}

  /// Central differences cost one pass over the series, since their points fill the lanes of a vector. Their
  /// mean stands in for the value.
  double operator()(std::span<const double> point, std::span<double> gradient) {
    constexpr double kStep = 1e-5;
    if (point.empty()) return 0;
    set_partials(shape_, point, partials_);
    for (std::size_t index = 0; index < moved_.size(); ++index) {
      const std::size_t at = index / 2;
      moved_[index] = partials_;
      moved_[index][at] = partial_at(shape_, at, point[at] + (index % 2 == 0 ? kStep : -kStep));
      partials_to_coefficients(shape_, moved_[index]);
    }
    likelihood_.filter(shape_, moved_, filtered_);
    double sum = 0;
    for (std::size_t at = 0; at < point.size(); ++at) {
      const double above = value(2 * at);
      const double below = value(2 * at + 1);
      gradient[at] = (above - below) / (2 * kStep);
      sum += above + below;
    }
    if (std::isfinite(sum)) return sum / moved_.size();
    constexpr double kWall = 100;  // White noise has a value near -1.
    std::ranges::copy(point, gradient.begin());
    return kWall;
  }

 private:
  [[nodiscard]] double value(std::size_t index) const {
    return deviance_of(filtered_[index], likelihood_.count());
  }

  const Likelihood& likelihood_;
  Shape shape_;
  std::vector<std::vector<double>> moved_;
  std::vector<Filtered> filtered_;
  std::vector<double> partials_;
};

/// With MA terms the likelihood has several maxima, which differ in where an MA root nears the unit circle,
/// often beside an AR root that almost cancels it. Each start puts such roots at another frequency.
std::vector<std::vector<double>> starting_points(const Shape& shape) {
  std::vector<std::vector<double>> points;
  const auto add = [&](const std::vector<double>& partials, bool seasonal = false) {
    std::vector<double> point(shape.terms());
    const Factors<double> factors(shape, point);
    const std::span ar = seasonal ? factors.seasonal_ar : factors.ar;
    const std::span ma = seasonal ? factors.seasonal_ma : factors.ma;
    if (partials.size() > ma.size()) return;
    for (std::size_t at = 0; at < partials.size(); ++at) {
      if (partials.size() <= ar.size()) ar[at] = std::atanh(partials[at]);
      ma[at] = std::asin(partials[at]);
    }
    points.push_back(std::move(point));
  };
  add({});
  add({0.9});
  add({-0.9});
  for (const double cosine : {-0.7, 0.0, 0.7}) add({cosine, -0.8});
  add({0.9}, true);
  return points;
}

Minimum lowest_deviance(const Likelihood& likelihood, const Shape& shape) {
  const SmoothObjective deviance = Deviance(likelihood, shape);
  Minimum best{.value = arma::datum::inf};
  for (std::vector<double>& start : starting_points(shape)) {
    Minimum found =
        minimize(deviance, std::move(start), {.max_evaluations = 2000, .relative_tolerance = 1e-11});
    if (found.value < best.value) best = std::move(found);
  }
  return best;
}

}  // namespace

Estimate estimate(const Likelihood& likelihood, const Shape& shape) {
  Estimate found{shape, std::vector<double>(shape.terms()), likelihood.centre(), 0, arma::datum::inf};
  const double scale = likelihood.scale();
  if (scale == 0) return found;

  const Minimum best = lowest_deviance(likelihood, shape);
  set_partials(shape, best.point, found.coefficients);
  partials_to_coefficients(shape, found.coefficients);
  Filtered filtered;
  likelihood.filter(shape, {&found.coefficients, 1}, {&filtered, 1});
  const double count = likelihood.count();
  found.mean += scale * filtered.mean;
  found.variance = scale * scale * (filtered.squares / count);
  found.log_likelihood =
      -(count * (std::log(2 * arma::datum::pi * found.variance) + 1) + filtered.log_determinant) / 2;
  found.cap_reached = best.status == Minimum::Status::cap_reached;
  return found;
}

arma::vec standard_errors(const Likelihood& likelihood, const Estimate& found) {
  constexpr double kStep = 5e-5;
  const std::size_t terms = found.shape.terms();
  arma::vec errors(found.shape.parameters() - 1, arma::fill::value(arma::datum::nan));
  if (likelihood.scale() == 0) return errors;

  arma::mat information(terms, terms);
  arma::vec mean_slopes(terms);
  std::vector<std::vector<double>> corners(4);
  std::vector<Filtered> filtered(corners.size());
  for (std::size_t one = 0; one < terms; ++one) {
    for (std::size_t other = 0; other <= one; ++other) {
      for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        std::vector<double>& moved = corners[corner] = found.coefficients;
        moved[one] += corner < 2 ? kStep : -kStep;
        moved[other] += corner % 2 == 0 ? kStep : -kStep;
      }
      likelihood.filter(found.shape, corners, filtered);
      const auto at = [&](std::size_t corner) { return deviance_of(filtered[corner], likelihood.count()); };
      information(one, other) = information(other, one) =
          likelihood.count() / 2 * (at(0) - at(1) - at(2) + at(3)) / (4 * kStep * kStep);
    }
    mean_slopes[one] = likelihood.scale() * (filtered[0].mean - filtered[3].mean) / (4 * kStep);
  }
  arma::mat covariance;
  if (!information.is_finite() || !arma::inv_sympd(covariance, information)) return errors;
  errors.head(terms) = arma::sqrt(covariance.diag());
  if (found.shape.with_mean) {
    // The mean's variance at given coefficients, and what it takes on from their uncertainty.
    likelihood.filter(found.shape, {&found.coefficients, 1}, {filtered.data(), 1});
    errors.back() = std::sqrt(found.variance / filtered[0].mean_precision +
                              arma::dot(mean_slopes, covariance * mean_slopes));
  }
  return errors;
}

}  // namespace moviola::arima

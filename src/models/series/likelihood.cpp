#include "models/series/likelihood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "core/cancellation.hpp"
#include "core/error.hpp"

namespace moviola::arima {

arma::vec differenced(arma::vec series, const Differences& differences) {
  if (series.n_elem <= differences.reach()) return {};
  for (std::size_t difference = 0; difference < differences.count(); ++difference) {
    const arma::uword left = series.n_elem - (difference < differences.plain ? 1 : differences.period);
    series = arma::vec(series.tail(left) - series.head(left));
  }
  return series;
}

std::optional<Stretch> stretch_of(const arma::vec& series, const Differences& differences) {
  Stretch stretch{differences.weights(), {series.begin(), series.end()}};
  const std::size_t reach = differences.reach();
  // Each gap within reach, with how it depends on what is still unknown of the first levels.
  struct Gap {
    std::size_t position;
    arma::vec loadings;
  };
  std::deque<Gap> gaps;
  const arma::uvec unknown = arma::find_nonfinite(series.head(reach));
  for (arma::uword index = 0; index < unknown.n_elem; ++index) {
    gaps.push_back({unknown[index], arma::zeros(unknown.n_elem)});
    gaps.back().loadings[index] = 1;
  }
  for (std::size_t position = reach; stretch.diffuse_steps.size() < unknown.n_elem; ++position) {
    if (position == series.n_elem) return std::nullopt;
    arma::vec loadings(unknown.n_elem);
    for (const Gap& gap : gaps) loadings += stretch.weights[position - 1 - gap.position] * gap.loadings;
    constexpr double kRounding = 1e-13;
    if (std::isnan(series[position])) {
      gaps.push_back({position, std::move(loadings)});
    } else if (const double squares = arma::dot(loadings, loadings); squares > kRounding) {
      std::vector<double>& gains = stretch.diffuse_steps.emplace_back(DiffuseStep{position}).gains;
      gains.reserve(gaps.size());
      for (Gap& gap : gaps) {
        gains.push_back(arma::dot(gap.loadings, loadings) / squares);
        gap.loadings -= gains.back() * loadings;
      }
    }
    if (!gaps.empty() && position - gaps.front().position == reach) gaps.pop_front();
  }
  return stretch;
}

Likelihood::Likelihood(const arma::vec& series, const Differences& differences, bool with_mean,
                       std::stop_token stop)
    : with_mean_(with_mean),
      stop_(std::move(stop)),
      count_(static_cast<double>(
                 std::ranges::count_if(series, [](double value) { return !std::isnan(value); })) -
             static_cast<double>(differences.reach())) {
  if (series.has_nan()) {
    stretch_ = stretch_of(series, differences);
    if (!stretch_) {
      throw FitError(fmt::format(
          "arima cannot take seasonal differences: some step of the {} has a value in too few seasons",
          differences.period));
    }
    prepare_with_gaps();
  } else {
    prepare_without_gaps(differenced(series, differences));
  }
  if (scale_ != 0 && !std::isnormal(scale_ * scale_)) {
    throw FitError("arima cannot square numbers of this size; rescale the target");
  }
}

void Likelihood::filter(std::span<const Process> processes, std::span<Filtered> results) const {
  stop_if_requested(stop_);
  if (stretch_) {
    filter_with_gaps(*stretch_, with_mean_, processes, results);
  } else {
    arima::filter({differences_.memptr(), differences_.n_elem}, with_mean_, processes, results);
  }
}

void Likelihood::prepare_without_gaps(const arma::vec& differences) {
  if (with_mean_) centre_ = differences.min() == differences.max() ? differences[0] : arma::mean(differences);
  scale_ = arma::norm(differences - centre_) / std::sqrt(count_);
  differences_ = (differences - centre_) / scale_;
}

void Likelihood::prepare_with_gaps() {
  double largest = std::numeric_limits<double>::min();
  for (const double level : stretch_->levels) largest = std::fmax(largest, std::abs(level));
  const double unit = std::exp2(std::ilogb(largest));  // No square overflows, and no digit is lost.
  divide_stretch(unit);
  Process white_noise;
  white_noise.set({}, {});
  Filtered filtered;
  // The squares of the first pass are a small difference of large sums.
  for (int pass = 0; pass < 2; ++pass) {
    filter({&white_noise, 1}, {&filtered, 1});
    stretch_->mean += filtered.mean;
  }
  centre_ = unit * stretch_->mean;
  const double spread = std::sqrt(filtered.squares / count_);
  if (!(spread > 4 * std::numeric_limits<double>::epsilon())) return;
  scale_ = unit * spread;
  divide_stretch(spread);
}

void Likelihood::divide_stretch(double divisor) {
  for (double& level : stretch_->levels) level /= divisor;
  stretch_->mean /= divisor;
}

}  // namespace moviola::arima

#include "models/series/likelihood.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "core/cancellation.hpp"
#include "core/error.hpp"

namespace moviola::arima {
namespace {

/// Any values would do for the gaps. Those that leave the least squares lose the fewest digits.
FilledSeries with_gaps_filled(const Stretch& stretch) {
  const arma::vec levels(stretch.levels);
  const arma::uvec gaps = arma::find_nonfinite(levels);
  const arma::vec weights = arma::join_cols(arma::vec{1}, -arma::vec(stretch.weights));
  const arma::uvec lags = arma::find(weights);
  FilledSeries filled{std::vector<double>(levels.n_elem - stretch.weights.size(), -stretch.mean),
                      gaps.n_elem};
  std::vector<FilledSeries::Pulse>& pulses = filled.pulses;
  arma::mat products(gaps.n_elem, gaps.n_elem);
  for (std::size_t step = 0; step < filled.differences.size(); ++step) {
    const std::size_t first = pulses.size();
    for (const arma::uword lag : lags) {
      const arma::uword position = step + stretch.weights.size() - lag;
      if (!std::isnan(levels[position])) {
        filled.differences[step] += weights[lag] * levels[position];
        continue;
      }
      const std::size_t gap = std::lower_bound(gaps.begin(), gaps.end(), position) - gaps.begin();
      pulses.push_back({step, gap, weights[lag]});
      for (std::size_t at = first; at < pulses.size(); ++at)
        products(gap, pulses[at].gap) += weights[lag] * pulses[at].size;
    }
  }
  arma::mat inverse;
  if (!arma::inv_sympd(inverse, arma::symmatu(products))) return filled;
  for (int round = 0; round < 2; ++round) {
    arma::vec excess(gaps.n_elem);
    for (const auto& [step, gap, size] : pulses) excess[gap] += size * filled.differences[step];
    excess = inverse * excess;
    for (const auto& [step, gap, size] : pulses) filled.differences[step] -= size * excess[gap];
  }
  return filled;
}

}  // namespace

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
      std::vector<double>& gains = stretch.diffuse_steps.emplace_back(DiffuseStep{position, squares}).gains;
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

void Likelihood::filter(const Shape& shape, std::span<const std::vector<double>> coefficients,
                        std::span<Filtered> results, Method method) const {
  stop_if_requested(stop_);
  const bool by_seasons =
      method == Method::quickest ? is_quicker_by_seasons(shape) : method == Method::by_seasons;
  if (by_seasons && try_by_seasons(shape, coefficients, results)) return;
  processes_.resize(coefficients.size());
  for (std::size_t at = 0; at < coefficients.size(); ++at) {
    processes_[at].set(shape, coefficients[at]);
    results[at].variance = processes_[at].autocovariances[0];
  }
  if (stretch_) {
    filter_with_gaps(*stretch_, with_mean_, processes_, results);
  } else {
    arima::filter(filled_.differences, with_mean_, processes_, results);
  }
}

// The costs are those of one step, in about the time of a product.
bool Likelihood::is_quicker_by_seasons(const Shape& shape) const {
  if (shape.period == 1) return false;
  const double memory = shape.memory();
  const double plain = std::max<std::size_t>({shape.p, shape.q, 1});
  const double seasonal = std::max<std::size_t>({shape.seasonal_p, shape.seasonal_q, 1});
  const double columns = 2 * plain + (with_mean_ ? 2 : 1);
  const double for_each_column = 6 + 2 * plain + 2 * seasonal;
  const double by_seasons = columns * (for_each_column + columns / 2) + 60 * std::pow(plain, 3) / count_;
  if (!stretch_) return by_seasons < (with_mean_ ? 6 : 4) * memory;
  const double reach = stretch_->weights.size();
  const double gaps = static_cast<double>(stretch_->levels.size()) - reach - count_;
  // A gap has a column from its step on, but is in the state only while the differences reach it.
  const double state = memory + gaps * reach / stretch_->levels.size();
  return by_seasons + gaps / 2 * (for_each_column + columns) + gaps * gaps / 6 * (1 + gaps / count_) <
         state * (state / 2 + 12) + 20;
}

bool Likelihood::try_by_seasons(const Shape& shape, std::span<const std::vector<double>> coefficients,
                                std::span<Filtered> results) const {
  if (filled_.differences.empty()) filled_ = with_gaps_filled(*stretch_);
  const std::size_t count = coefficients.size();
  processes_.resize(2 * count);
  for (std::size_t at = 0; at < count; ++at) {
    const std::span<const double> all = coefficients[at];
    processes_[at].set({shape.p, shape.q}, all.first(shape.p + shape.q));
    processes_[count + at].set({shape.seasonal_p, shape.seasonal_q}, all.subspan(shape.p + shape.q));
  }
  const std::span<const Process> both = processes_;
  if (!filter_by_seasons(filled_, with_mean_, {both.first(count), both.last(count), shape.period}, results))
    return false;
  if (!stretch_) return true;
  // Integrating out the first levels brings in a constant, which the other filter leaves out.
  double constant = 0;
  for (const DiffuseStep& step : stretch_->diffuse_steps) constant += std::log(step.spread);
  for (Filtered& result : results) result.log_determinant -= constant;
  return true;
}

void Likelihood::prepare_without_gaps(const arma::vec& differences) {
  if (with_mean_) centre_ = differences.min() == differences.max() ? differences[0] : arma::mean(differences);
  scale_ = arma::norm(differences - centre_) / std::sqrt(count_);
  filled_.differences = arma::conv_to<std::vector<double>>::from((differences - centre_) / scale_);
}

void Likelihood::prepare_with_gaps() {
  double largest = std::numeric_limits<double>::min();
  for (const double level : stretch_->levels) largest = std::fmax(largest, std::abs(level));
  const double unit = std::exp2(std::ilogb(largest));  // No square overflows, and no digit is lost.
  divide_stretch(unit);
  const std::vector<double> white_noise;
  Filtered filtered;
  // The squares of the first pass are a small difference of large sums.
  for (int pass = 0; pass < 2; ++pass) {
    filter({}, {&white_noise, 1}, {&filtered, 1});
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

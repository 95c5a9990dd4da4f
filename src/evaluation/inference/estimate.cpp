#include "evaluation/inference/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "numeric/statistics.hpp"

namespace moviola {
namespace {

/// An estimate of a variance, and its degrees of freedom.
struct Variance {
  double value = 0;
  double freedom = 1;

  /// By Satterthwaite's (1946) rule.
  [[nodiscard]] Variance plus(const Variance& other) const {
    const double sum = value + other.value;
    if (!(other.value > 0)) return *this;
    const double ours = value / sum;
    return {sum, 1 / (ours * ours / freedom + (1 - ours) * (1 - ours) / other.freedom)};
  }
  [[nodiscard]] int whole_freedom() const { return std::max(1, static_cast<int>(std::lround(freedom))); }
};

/// A figure's influences and repeats, in units in which their squares neither overflow nor vanish.
struct Evidence {
  ByBlock effect{};  ///< They add up to zero.
  ByBlock share{};
  double between_repeats = 0;  ///< A variance.
  std::size_t repeats = 1;
  bool errors_accumulate = false;
};

ByBlock centred_effects(const Influence& influence, double slope) {
  const double total = std::accumulate(influence.effect.begin(), influence.effect.end(), 0.0);
  ByBlock effect{};
  const double scale = slope / influence.repeats;
  const double per_share = total / influence.repeats;
  for (std::size_t block = 0; block < kMostBlocks; ++block)
    effect[block] = scale * (influence.effect[block] - per_share * influence.share[block]);
  return effect;
}

template <class ValueOfRepeat>
Evidence evidence_of(const Estimate& estimate, const ByBlock& effect, const ValueOfRepeat& value) {
  Evidence evidence{
      .effect = effect, .repeats = estimate.repeats.size(), .errors_accumulate = estimate.errors_accumulate};
  const double each = 1 / estimate.influence.repeats;
  for (std::size_t block = 0; block < kMostBlocks; ++block)
    evidence.share[block] = estimate.influence.share[block] * each;
  if (evidence.repeats < 2) return evidence;
  double mean = 0;
  for (std::size_t repeat = 0; repeat < evidence.repeats; ++repeat) mean += value(repeat);
  mean /= evidence.repeats;
  for (std::size_t repeat = 0; repeat < evidence.repeats; ++repeat)
    evidence.between_repeats += (value(repeat) - mean) * (value(repeat) - mean);
  evidence.between_repeats /= evidence.repeats - 1;
  return evidence;
}

/// The cluster variance of Bell and McCaffrey (2002). Undefined for fewer than two blocks.
Variance between_blocks(const ByBlock& effect, const ByBlock& share, bool in_time_order) {
  double count = 0;
  double squares = 0;
  double fourths = 0;
  double neighbours = 0;
  double previous = 0;
  for (std::size_t block = 0; block < kMostBlocks; ++block) {
    if (share[block] == 0) continue;
    const double square = effect[block] * effect[block] / (1 - share[block]);
    ++count;
    squares += square;
    fourths += square * square;
    neighbours += effect[block] * previous;
    previous = effect[block];
  }
  if (count < 2) return {kUndefined};
  if (squares == 0) return {0, count - 1};
  // A few blocks that outweigh the rest, as with an outlier or a rare class, tell less than their number
  // suggests.
  constexpr double kFewestDegrees = 3;
  const double by_kurtosis = 2 / std::max(fourths / squares / squares - 1 / count, 1e-9);
  Variance variance{squares, std::min(count - 1, std::max(by_kurtosis, kFewestDegrees))};
  if (!in_time_order) return variance;
  // As for an autoregression of order one, whose sample correlation is too low by about (1 + 3 rho) / count.
  constexpr double kMostCorrelation = 0.8;
  const double sample = neighbours / squares;
  const double correlation = std::clamp(sample + (1 + 3 * sample) / count, 0.0, kMostCorrelation);
  variance.value *= (1 + correlation) / (1 - correlation);
  return variance;
}

Variance between_folds(const Evidence& evidence, const Blocks& blocks) {
  ByBlock effect{};
  ByBlock share{};
  for (std::size_t block = 0; block < blocks.count(); ++block) {
    effect[blocks.fold[block]] += evidence.effect[block];
    share[blocks.fold[block]] += evidence.share[block];
  }
  return between_blocks(effect, share, blocks.in_time_order && evidence.errors_accumulate);
}

/// The luck of the test rows, and that of training. For the covariance between folds it adds `allowance`
/// times the former, unless the repeats show how much there is.
Variance variance_of(const Evidence& evidence, const Blocks& blocks, double allowance) {
  const double repeats = evidence.repeats;
  const Variance of_repeats{evidence.between_repeats / repeats, repeats - 1};
  if (evidence.errors_accumulate) return between_folds(evidence, blocks).plus(of_repeats);
  const Variance rows = between_blocks(evidence.effect, evidence.share, blocks.in_time_order);

  // A new deal of the folds changes one training row in `train_to_test`, so the spread of the repeats shows
  // how much depends on the training rows. The allowance counts as one more repeat.
  const double allowed = allowance * blocks.reuse * rows.value;
  const double seen =
      blocks.redealt ? std::min(2 * allowed, 1.5 * blocks.train_to_test * evidence.between_repeats) : allowed;
  const double overlap = (allowed + (repeats - 1) * seen) / repeats;

  // A lucky fit, as from a good seed, moves all its test rows together.
  Variance fits = of_repeats;
  if (blocks.fold.back() > 0 && (evidence.repeats == 1 || blocks.in_time_order)) {
    const Variance folds = between_folds(evidence, blocks);
    const double excess = folds.value - rows.value;
    fits = {excess, folds.freedom * excess / folds.value};
  }
  return Variance{rows.value + overlap, rows.freedom}.plus(fits);
}

/// The scale on which a figure's luck is nearly symmetric: for one with a single bound, such as an error or
/// r2, the logarithm of its distance from that bound.
class Link {
 public:
  /// It suits both figures.
  Link(const Bounds& bounds, double first, double second) {
    if (std::isfinite(bounds.lowest) != std::isfinite(bounds.highest)) {
      side_ = std::isfinite(bounds.lowest) ? 1 : -1;
      bound_ = side_ > 0 ? bounds.lowest : bounds.highest;
      if (!(side_ * (first - bound_) > 0 && side_ * (second - bound_) > 0)) side_ = 0;
    }
    if (first != 0 || second != 0) unit_ = std::max(std::abs(first), std::abs(second));
  }

  [[nodiscard]] double of(double value) const {
    return side_ == 0 ? value / unit_ : side_ * std::log(side_ * (value - bound_));
  }
  [[nodiscard]] double slope(double value) const {
    return 1 / (side_ == 0 ? unit_ : side_ * (value - bound_));
  }
  /// The figure that is `step` away from `value` on this scale.
  [[nodiscard]] double moved(double value, double step) const {
    return side_ == 0 ? value + step * unit_ : bound_ + (value - bound_) * std::exp(side_ * step);
  }

 private:
  double side_ = 0;
  double bound_ = 0;
  double unit_ = 1;
};

/// Wilson's interval, for as many trials as would give this variance (Korn and Graubard 1998).
Interval bounded_interval(const Estimate& estimate, const Blocks& blocks, double error, double critical) {
  const auto [lowest, highest] = estimate.bounds;
  const double width = highest - lowest;
  const double share = std::clamp((estimate.value - lowest) / width, 0.0, 1.0);
  const double spread = share * (1 - share);
  if (error == 0 && spread > 0) return {estimate.value, estimate.value};
  // At a bound nothing varies, and so nothing shows how alike the rows of a group are.
  const double most = estimate.trials * blocks.test_sets;
  const double trials = spread == 0 ? std::max(1.0, most * blocks.units_per_row)
                                    : std::min(most, spread * std::pow(width / error, 2));
  const auto [low, high] = wilson_interval(share, trials, critical);
  return {std::min(lowest + width * low, estimate.value), std::max(lowest + width * high, estimate.value)};
}

/// The differences of the figures within their joint confidence ellipse. `along` and `across` are how far
/// their midpoint moves when the gap between them moves by its `margin`, and when the gap stays.
Interval differences_within(const Link& link, double ours, double rival, double margin, double along,
                            double across) {
  constexpr int kSteps = 72;
  Interval interval{ours - rival, ours - rival};
  for (int step = 0; step < kSteps; ++step) {
    const double angle = 2 * std::numbers::pi * step / kSteps;
    const double gap = margin * std::cos(angle);
    const double middle = along * std::cos(angle) + across * std::sin(angle);
    const double difference = link.moved(ours, middle + gap / 2) - link.moved(rival, middle - gap / 2);
    interval = {std::min(interval.low, difference), std::max(interval.high, difference)};
  }
  return interval;
}

}  // namespace

void Influence::add_repeat(double whole, const ByBlock& without, const ByBlock& rows) {
  const double each = 1 / std::accumulate(rows.begin(), rows.end(), 0.0);
  for (std::size_t block = 0; block < kMostBlocks; ++block) {
    if (rows[block] == 0) continue;
    effect[block] += (1 - rows[block] * each) * (whole - without[block]);
    share[block] += rows[block] * each;
  }
  ++repeats;
}

Interval confidence_interval(const Estimate& estimate, const Blocks& blocks) {
  // The interval is for the error of models trained on these rows, which takes little allowance (Bayle,
  // Bayle, Janson and Mackey 2020), though some (Bates, Hastie and Tibshirani 2023).
  constexpr double kAllowance = 0.3;
  const double value = estimate.value;
  if (!std::isfinite(value) || estimate.influence.repeats == 0) return {};
  const Link link(estimate.bounds, value, value);
  const double slope = link.slope(value);
  const Variance variance =
      variance_of(evidence_of(estimate, centred_effects(estimate.influence, slope),
                              [&](std::size_t repeat) { return slope * estimate.repeats[repeat]; }),
                  blocks, kAllowance);
  if (!std::isfinite(variance.value)) return {};
  const double error = std::sqrt(variance.value);
  const double critical = student_critical_value(variance.whole_freedom());
  if (std::isfinite(estimate.bounds.highest - estimate.bounds.lowest))
    return bounded_interval(estimate, blocks, error / slope, critical);
  return {link.moved(value, -critical * error), link.moved(value, critical * error)};
}

Contrast paired_contrast(const Estimate& ours, const Estimate& rival, const Blocks& blocks) {
  // A verdict is about the methods. Where row i trains the model that row j tests and the reverse, the two
  // losses share a term, which can double the variance of their sum.
  constexpr double kAllowance = 1;
  Contrast contrast{.difference = ours.value - rival.value};
  if (!std::isfinite(contrast.difference) || ours.influence.repeats == 0 || rival.influence.repeats == 0)
    return contrast;
  const Link link(ours.bounds, ours.value, rival.value);
  const double our_slope = link.slope(ours.value);
  const double rival_slope = link.slope(rival.value);
  const ByBlock our_effect = centred_effects(ours.influence, our_slope);
  const ByBlock rival_effect = centred_effects(rival.influence, rival_slope);
  ByBlock gap_effect{};
  double gap_squares = 0;
  double middle_squares = 0;
  double products = 0;
  for (std::size_t block = 0; block < kMostBlocks; ++block) {
    const double middle = (our_effect[block] + rival_effect[block]) / 2;
    gap_effect[block] = our_effect[block] - rival_effect[block];
    gap_squares += gap_effect[block] * gap_effect[block];
    middle_squares += middle * middle;
    products += middle * gap_effect[block];
  }
  Evidence evidence = evidence_of(ours, gap_effect, [&](std::size_t repeat) {
    return our_slope * ours.repeats[repeat] - rival_slope * rival.repeats[repeat];
  });
  evidence.errors_accumulate |= rival.errors_accumulate;
  const Variance variance = variance_of(evidence, blocks, kAllowance);
  if (!std::isfinite(variance.value)) return contrast;

  const double gap = link.of(ours.value) - link.of(rival.value);
  double error = std::sqrt(variance.value);
  if (error <= 1e-12 * std::abs(gap) || error == 0) {
    // All blocks agree, as so many tossed coins may.
    contrast.p = gap == 0 ? 1 : std::pow(0.5, variance.freedom);
    if (gap == 0 || contrast.significant()) contrast.interval = {contrast.difference, contrast.difference};
    return contrast;
  }
  // A few rows that all favour one side show too little spread: add half a row to each (Agresti and Min
  // 2005).
  if (const double width = ours.bounds.highest - ours.bounds.lowest; std::isfinite(width))
    error = std::hypot(error, our_slope * width / (blocks.test_sets * std::min(ours.trials, rival.trials)));
  contrast.p = student_p_value(gap / error, variance.whole_freedom());
  const double critical = student_critical_value(variance.whole_freedom());
  const double pull = gap_squares > 0 ? products / gap_squares : 0;
  contrast.interval =
      differences_within(link, ours.value, rival.value, critical * error, critical * error * pull,
                         critical * std::sqrt(std::max(0.0, middle_squares - pull * products)));
  return contrast;
}

}  // namespace moviola

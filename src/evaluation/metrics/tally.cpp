#include "evaluation/metrics/tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace moviola {
namespace {

void add_probabilities(Tally& tally, const arma::mat& probabilities, arma::uword row, std::size_t actual) {
  // Keeps one confident miss from making the loss infinite.
  constexpr double kSmallestProbability = 1e-15;
  tally.log_loss -= std::log(std::max(probabilities(row, actual), kSmallestProbability));
  double cumulative = 0;
  for (arma::uword label = 0; label < probabilities.n_cols; ++label) {
    const double error = probabilities(row, label) - (label == actual ? 1 : 0);
    tally.brier += error * error;
    cumulative += error;
    tally.ranked_probability += cumulative * cumulative / std::max(probabilities.n_cols - 1.0, 1.0);
  }
}

Component<Metric> summed(std::string name, std::string help, Metric metric, Score (*of_sums)(const Tally&)) {
  metric.of_sums = of_sums;
  metric.of_rows = [of_sums](const ScoredRows& rows) {
    return of_sums(tally_of(rows.target, rows.truth, rows.forecast));
  };
  return {std::move(name), std::move(help), [metric = std::move(metric)](Parameters&) { return metric; }};
}

Score mean_of_probability_loss(double sum, const Tally& tally) {
  if (std::isnan(sum)) return {.why_undefined = "the model gives no class probabilities"};
  return {sum / tally.rows};
}

Score percentage_error(const Tally& tally) {
  if (tally.zero_targets == 0) return {100 * tally.relative_error / tally.rows};
  return {.why_undefined = fmt::format("{} of {} test targets {} zero", tally.zero_targets, tally.rows,
                                       tally.zero_targets == 1 ? "is" : "are")};
}

Score explained_share(const Tally& tally) {
  if (tally.truth_scatter > 0) return {1 - tally.squared_error / tally.truth_scatter};
  return {.why_undefined = "the test targets do not vary"};
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  // The pairwise update of Chan, Golub and LeVeque (1979), which a large mean does not cancel.
  const double gap = other.truth_mean - truth_mean;
  const double share = other.rows > 0 ? other.rows / (rows + other.rows) : 0;
  truth_scatter += other.truth_scatter + gap * gap * rows * share;
  truth_mean += gap * share;
  for (const auto sum :
       {&Tally::rows, &Tally::prediction, &Tally::squared_error, &Tally::absolute_error,
        &Tally::relative_error, &Tally::zero_targets, &Tally::hits, &Tally::ranked_probability,
        &Tally::log_loss, &Tally::brier, &Tally::unscored_rows}) {
    this->*sum += other.*sum;
  }
  return *this;
}

Tally tally_of(const Target& target, const arma::vec& truth, const Forecast& forecast) {
  Tally tally;
  // Deviations are taken from the first target, so that equal targets have no scatter at all.
  double origin = 0;
  for (const double actual : truth) {
    if (std::isnan(actual)) continue;
    if (tally.rows++ == 0) origin = actual;
    tally.truth_mean += actual - origin;
  }
  tally.truth_mean = origin + tally.truth_mean / std::max(tally.rows, 1.0);
  tally.unscored_rows = truth.n_elem - tally.rows;
  const bool has_probabilities = !forecast.probabilities.empty();
  // Squared error is least at the mean of a classifier's probabilities, so its pick would be no fair entry.
  const arma::vec expected =
      has_probabilities ? arma::vec(forecast.probabilities * arma::vec(target.class_values)) : arma::vec();
  for (arma::uword at = 0; at < truth.n_elem; ++at) {
    tally.prediction += forecast.value[at];
    const double actual = truth[at];
    if (std::isnan(actual)) continue;
    const double error = std::abs(forecast.value[at] - actual);
    const double miss = has_probabilities ? expected[at] - actual : error;
    tally.squared_error += miss * miss;
    tally.absolute_error += error;
    tally.relative_error += actual == 0 ? 0 : error / std::abs(actual);
    tally.zero_targets += actual == 0 ? 1 : 0;
    tally.hits += forecast.label[at] == actual ? 1 : 0;
    tally.truth_scatter += (actual - tally.truth_mean) * (actual - tally.truth_mean);
    if (has_probabilities) add_probabilities(tally, forecast.probabilities, at, target.class_of(actual));
  }
  if (!has_probabilities) tally.ranked_probability = tally.log_loss = tally.brier = kUndefined;
  return tally;
}

std::vector<Component<Metric>> summed_metrics() {
  using enum Better;
  using enum Metric::Uses;
  return {
      summed("mse", "Mean squared error. A classifier enters the mean of its probabilities over the classes.",
             {}, [](const Tally& t) { return Score{t.squared_error / t.rows}; }),
      summed("rmse", "Root mean squared error.", {},
             [](const Tally& t) { return Score{std::sqrt(t.squared_error / t.rows)}; }),
      summed("mae", "Mean absolute error.", {},
             [](const Tally& t) { return Score{t.absolute_error / t.rows}; }),
      summed("mape", "Mean absolute error in percent of the target; undefined if a target is 0.", {},
             percentage_error),
      summed("r2", "1 - squared error / the test targets' sum of squares about their mean.", {higher},
             explained_share),
      summed(
          "hits",
          "Predictions that equal the target once rounded half up and clipped to the training labels' range.",
          {.better = higher, .uses = label, .is_count = true}, [](const Tally& t) { return Score{t.hits}; }),
      summed("accuracy", "Hits as a share of the test rows.", {higher, label},
             [](const Tally& t) { return Score{t.hits / t.rows}; }),
      summed("rps", "Ranked probability score, for classes in order.",
             {.uses = probabilities, .needs_order = true},
             [](const Tally& t) { return mean_of_probability_loss(t.ranked_probability, t); }),
      summed("log_loss", "Mean of -ln(probability of the true class), floored at 1e-15.",
             {lower, probabilities}, [](const Tally& t) { return mean_of_probability_loss(t.log_loss, t); }),
      summed("brier", "Squared error of the probabilities, summed over the classes.", {lower, probabilities},
             [](const Tally& t) { return mean_of_probability_loss(t.brier, t); }),
      summed("prediction", "The mean prediction. It needs no target in the test rows.", {neither},
             [](const Tally& t) { return Score{t.prediction / (t.rows + t.unscored_rows)}; }),
  };
}

}  // namespace moviola

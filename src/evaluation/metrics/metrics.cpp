#include "evaluation/metrics/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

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

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  // The pairwise update of Chan, Golub and LeVeque (1979), which a large mean does not cancel.
  const double gap = other.truth_mean - truth_mean;
  const double share = other.rows / (rows + other.rows);
  truth_scatter += other.truth_scatter + gap * gap * rows * share;
  truth_mean += gap * share;
  for (const auto sum : {&Tally::rows, &Tally::prediction, &Tally::squared_error, &Tally::absolute_error,
                         &Tally::relative_error, &Tally::zero_targets, &Tally::hits,
                         &Tally::ranked_probability, &Tally::log_loss, &Tally::brier}) {
    this->*sum += other.*sum;
  }
  return *this;
}

Tally score(const Forecast& forecast, const Problem& problem, const Rows& rows) {
  Tally tally{.rows = static_cast<double>(rows.size())};
  // Deviations are taken from the first target, so that equal targets have no scatter at all.
  const double origin = problem.truth()[rows.front()];
  for (const auto row : rows) tally.truth_mean += problem.truth()[row] - origin;
  tally.truth_mean = origin + tally.truth_mean / tally.rows;
  const bool known = !std::isnan(tally.truth_mean);
  const bool has_probabilities = known && !forecast.probabilities.empty();
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const double truth = problem.truth()[rows[at]];
    const double error = std::abs(forecast.value[at] - truth);
    tally.prediction += forecast.value[at];
    tally.squared_error += error * error;
    tally.absolute_error += error;
    tally.relative_error += truth == 0 ? 0 : error / std::abs(truth);
    tally.zero_targets += truth == 0 ? 1 : 0;
    tally.hits += forecast.label[at] == truth ? 1 : 0;
    tally.truth_scatter += (truth - tally.truth_mean) * (truth - tally.truth_mean);
    if (has_probabilities)
      add_probabilities(tally, forecast.probabilities, at, problem.target().class_of(truth));
  }
  if (!known) tally.hits = kUndefined;
  if (!has_probabilities) tally.ranked_probability = tally.log_loss = tally.brier = kUndefined;
  return tally;
}

Forecast trivial_forecast(const Problem& problem, const Rows& train, std::size_t count) {
  const Target& target = problem.target();
  double sum = 0;
  arma::rowvec frequencies(target.class_values.size());
  for (const auto row : train) {
    sum += problem.truth()[row];
    if (!frequencies.empty()) frequencies[target.class_of(problem.truth()[row])] += 1;
  }
  const double mean = sum / train.size();
  const double label =
      frequencies.empty() ? std::floor(mean + 0.5) : target.class_values[frequencies.index_max()];
  return {.value = arma::vec(count, arma::fill::value(mean)),
          .label = arma::vec(count, arma::fill::value(label)),
          .probabilities = arma::repmat(frequencies / train.size(), count, 1)};
}

std::string Metric::why_undefined(const Tally& tally) const {
  if (std::isnan(tally.truth_mean)) return "a test row has no target";
  if (uses == Uses::probabilities) return "the model gives no class probabilities";
  if (measure.name == "r2") return "the test targets do not vary";
  return fmt::format("{} of {} test targets {} zero", tally.zero_targets, tally.rows,
                     tally.zero_targets == 1 ? "is" : "are");
}

std::string Metric::baseline() const {
  if (uses == Uses::value) return "the training mean";
  return uses == Uses::label ? "the most frequent label" : "the class frequencies";
}

std::span<const Metric> metrics() {
  using enum Better;
  using enum Metric::Uses;
  static const std::vector<Metric> all{
      {{"mse", lower, true},
       value,
       "Mean squared error.",
       [](const Tally& t) { return t.squared_error / t.rows; }},
      {{"rmse", lower, true},
       value,
       "Root mean squared error.",
       [](const Tally& t) { return std::sqrt(t.squared_error / t.rows); }},
      {{"mae", lower, true},
       value,
       "Mean absolute error.",
       [](const Tally& t) { return t.absolute_error / t.rows; }},
      {{"mape", lower, true},
       value,
       "Mean absolute error in percent of the target; undefined if a target is 0.",
       [](const Tally& t) { return t.zero_targets > 0 ? kUndefined : 100 * t.relative_error / t.rows; }},
      {{"r2", higher, true},
       value,
       "1 - squared error / the test targets' sum of squares about their mean.",
       [](const Tally& t) {
         return t.truth_scatter > 0 ? 1 - t.squared_error / t.truth_scatter : kUndefined;
       }},
      {{"hits", higher, true, true},
       label,
       "Predictions that equal the target once rounded half up and clipped to the training labels' range.",
       [](const Tally& t) { return t.hits; }},
      {{"accuracy", higher, true},
       label,
       "Hits as a share of the test rows.",
       [](const Tally& t) { return t.hits / t.rows; }},
      {{"rps", lower, true},
       probabilities,
       "Ranked probability score, for classes in order.",
       [](const Tally& t) { return t.ranked_probability / t.rows; }},
      {{"log_loss", lower, true},
       probabilities,
       "Mean of -ln(probability of the true class), floored at 1e-15.",
       [](const Tally& t) { return t.log_loss / t.rows; }},
      {{"brier", lower, true},
       probabilities,
       "Squared error of the probabilities, summed over the classes.",
       [](const Tally& t) { return t.brier / t.rows; }},
      {{"prediction", neither, true},
       value,
       "The mean prediction. It needs no target in the test rows.",
       [](const Tally& t) { return t.prediction / t.rows; }},
  };
  return all;
}

const Metric& find_metric(const Name& name) {
  std::vector<std::string> names;
  for (const Metric& metric : metrics()) {
    if (metric.measure.name == name.text) return metric;
    names.push_back(metric.measure.name);
  }
  throw InputError(name.location, unknown_name("metric", name.text, names));
}

}  // namespace moviola

#include "evaluation/metrics/tally.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace moviola {
namespace {

void add_probabilities(Tally& tally, std::span<const double> probabilities, std::size_t actual) {
  // Keeps one confident miss from making the loss infinite.
  constexpr double kSmallestProbability = 1e-15;
  tally.log_loss -= std::log(std::max(probabilities[actual], kSmallestProbability));
  double cumulative = 0;
  for (std::size_t label = 0; label < probabilities.size(); ++label) {
    const double error = probabilities[label] - (label == actual ? 1 : 0);
    tally.brier += error * error;
    cumulative += error;
    tally.ranked_probability += cumulative * cumulative / std::max(probabilities.size() - 1.0, 1.0);
  }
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

void Tally::add(const Target& target, double actual, double value, double label,
                std::span<const double> probabilities) {
  prediction += value;
  if (std::isnan(actual)) {
    ++unscored_rows;
    return;
  }
  // Welford's update, by which equal targets have no scatter at all.
  const double gap = actual - truth_mean;
  truth_mean += gap / ++rows;
  truth_scatter += gap * (actual - truth_mean);
  const double error = std::abs(value - actual);
  absolute_error += error;
  relative_error += actual == 0 ? 0 : error / std::abs(actual);
  zero_targets += actual == 0 ? 1 : 0;
  hits += label == actual ? 1 : 0;
  if (probabilities.empty()) {
    squared_error += error * error;
    ranked_probability = log_loss = brier = kUndefined;
    return;
  }
  // Squared error is least at the mean of a classifier's probabilities, so its pick would be no fair entry.
  const double miss =
      std::inner_product(probabilities.begin(), probabilities.end(), target.class_values.begin(), 0.0) -
      actual;
  squared_error += miss * miss;
  add_probabilities(*this, probabilities, target.class_of(actual));
}

Tally tally_of(const Target& target, const arma::vec& truth, const Forecast& forecast) {
  Tally tally;
  add_rows(target, truth, forecast, [&](arma::uword /*row*/) -> Tally& { return tally; });
  return tally;
}

}  // namespace moviola

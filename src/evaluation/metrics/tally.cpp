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

[[gnu::always_inline]] inline void add_one_row(Tally& tally, const Target& target, double actual,
                                               double value, double label,
                                               std::span<const double> probabilities) {
  tally.prediction += value;
  if (std::isnan(actual)) {
    ++tally.unscored_rows;
    return;
  }
  // Welford's update, by which equal targets have no scatter at all.
  const double gap = actual - tally.truth_mean;
  tally.truth_mean += gap / ++tally.rows;
  tally.truth_scatter += gap * (actual - tally.truth_mean);
  const double error = std::abs(value - actual);
  tally.absolute_error += error;
  tally.relative_error += actual == 0 ? 0 : error / std::abs(actual);
  tally.zero_targets += actual == 0 ? 1 : 0;
  tally.hits += label == actual ? 1 : 0;
  if (probabilities.empty()) {
    tally.squared_error += error * error;
    tally.ranked_probability = tally.log_loss = tally.brier = kUndefined;
    return;
  }
  // Squared error is least at the mean of a classifier's probabilities, so its pick would be no fair entry.
  const double miss =
      std::inner_product(probabilities.begin(), probabilities.end(), target.class_values.begin(), 0.0) -
      actual;
  tally.squared_error += miss * miss;
  add_probabilities(tally, probabilities, target.class_of(actual));
}

/// Adds each row to the Tally that `tally_for` gives for its position.
template <class TallyFor>
void add_each_row(const Target& target, const arma::vec& truth, const Forecast& forecast,
                  const TallyFor& tally_for) {
  const double* values = forecast.value.memptr();
  const double* labels = forecast.label.memptr();
  if (forecast.probabilities.empty()) {
    for (arma::uword row = 0; row < truth.n_elem; ++row)
      add_one_row(tally_for(row), target, truth[row], values[row], labels[row], {});
    return;
  }
  const arma::mat by_row = forecast.probabilities.t();
  for (arma::uword row = 0; row < truth.n_elem; ++row)
    add_one_row(tally_for(row), target, truth[row], values[row], labels[row],
                {by_row.colptr(row), by_row.n_rows});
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
  add_one_row(*this, target, actual, value, label, probabilities);
}

void add_rows(const Target& target, const arma::vec& truth, const Forecast& forecast,
              std::span<const std::uint32_t> rows, std::span<const std::uint8_t> block_of_row,
              std::span<Tally> tallies) {
  add_each_row(target, truth, forecast,
               [&](arma::uword at) -> Tally& { return tallies[block_of_row[rows[at]]]; });
}

Tally tally_of(const Target& target, const arma::vec& truth, const Forecast& forecast) {
  Tally tally;
  add_each_row(target, truth, forecast, [&](arma::uword /*row*/) -> Tally& { return tally; });
  return tally;
}

}  // namespace moviola

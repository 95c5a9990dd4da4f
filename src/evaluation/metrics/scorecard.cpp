#include "evaluation/metrics/scorecard.hpp"

#include <algorithm>

namespace moviola {
namespace {

std::vector<double> to_list(const arma::mat& values) { return {values.begin(), values.end()}; }

/// Tuning may choose a model that gives something in one fold, and one that does not in the next.
arma::mat rows_of_list(const std::vector<double>& list, std::size_t rows, std::size_t columns = 1) {
  return list.size() == rows * columns ? arma::mat(arma::mat(list.data(), columns, rows).t())
                                       : arma::mat(0, 1);
}

}  // namespace

bool need_rows(std::span<const Metric> metrics) {
  return std::ranges::any_of(metrics, [](const Metric& metric) { return !metric.of_sums; });
}

void score_run(const Design& design, const Rows& test_rows, const Forecast& forecast, bool with_rows,
               RunRecord& record) {
  const arma::vec truth = design.problem->truth_of(test_rows);
  record.tally = tally_of(design.problem->target(), truth, forecast);
  if (!with_rows) return;
  record.detail = {.rows = test_rows,
                   .truth = to_list(truth),
                   .prediction = to_list(forecast.value),
                   .label = to_list(forecast.label),
                   .sd = to_list(forecast.sd),
                   .probabilities = to_list(forecast.probabilities.t()),
                   .low = to_list(forecast.low),
                   .high = to_list(forecast.high)};
}

void number_as_the_file(const Problem& problem, CellDetail& detail) {
  for (auto& row : detail.rows) row = problem.row_number(row);
  detail.sort_by_row();
}

Scorecard::Scorecard(const Problem& problem, std::span<const Metric> metrics)
    : problem_(problem),
      metrics_(metrics),
      keeps_rows_(need_rows(metrics)),
      training_(keeps_rows_ ? metrics.size() : 0) {}

void Scorecard::clear() {
  tally_ = {};
  if (!keeps_rows_) return;
  rows_ = {};
  for (auto& values : training_) values.clear();
}

void Scorecard::add(const RunRecord& record, const std::function<Rows()>& train) {
  tally_ += record.tally;
  if (!keeps_rows_) return;
  rows_.append(record.detail);
  for (std::size_t at = 0; at < metrics_.size(); ++at) {
    if (!metrics_[at].of_training) continue;
    training_[at].resize(rows_.rows.size(), metrics_[at].of_training(problem_.series_of(train()).values));
  }
}

Score Scorecard::score(std::size_t metric) const {
  const Metric& wanted = metrics_[metric];
  if (tally_.rows == 0 && !(wanted.of_sums && wanted.better == Better::neither)) {
    return {.why_undefined = "no test row has a target"};
  }
  if (wanted.of_sums) return wanted.of_sums(tally_);
  const std::size_t count = rows_.rows.size();
  const Target& target = problem_.target();
  const Forecast all{rows_of_list(rows_.prediction, count),
                     rows_of_list(rows_.label, count),
                     rows_of_list(rows_.sd, count),
                     rows_of_list(rows_.probabilities, count, target.class_values.size()),
                     rows_of_list(rows_.low, count),
                     rows_of_list(rows_.high, count)};
  if (wanted.uses == Metric::Uses::probabilities && all.probabilities.empty()) {
    return {.why_undefined = "the model gives no class probabilities"};
  }
  if (wanted.uses == Metric::Uses::interval && all.low.empty()) {
    return {.why_undefined = "the model gives no prediction intervals"};
  }
  const arma::vec truth(rows_.truth);
  const arma::uvec known = arma::find_finite(truth);
  return wanted.of_rows({target, truth(known), all.select(known),
                         wanted.of_training ? arma::vec(arma::vec(training_[metric])(known)) : arma::vec()});
}

RepeatScorer::RepeatScorer(const Design& design, std::span<const Metric> metrics, bool averages_splits)
    : design_(design),
      averages_splits_(averages_splits),
      run_(*design.problem, metrics),
      pooled_(*design.problem, metrics),
      of_run_(metrics.size()),
      sums_(metrics.size()) {}

std::span<const Score> RepeatScorer::add(const RunRecord& record) {
  if (record.run % design_.folds() == 0) {
    pooled_.clear();
    std::ranges::fill(sums_, Score{0});
  }
  if (record.failed()) {
    std::ranges::fill(of_run_, Score());
    return of_run_;
  }
  const auto train = [&] {
    const std::size_t repeat = record.run / design_.folds();
    const std::size_t fold = record.run % design_.folds();
    return (repeat > 0 && design_.traits.is_random ? design_.partition(repeat).fold(fold)
                                                   : design_.first_partition.fold(fold))
        .train;
  };
  run_.clear();
  run_.add(record, train);
  if (!averages_splits_) pooled_.add(record, train);
  for (std::size_t metric = 0; metric < of_run_.size(); ++metric) {
    const Score& score = of_run_[metric] = run_.score(metric);
    sums_[metric].value += score.value;
    if (std::isnan(score.value)) sums_[metric].why_undefined = "in a fold, " + score.why_undefined;
  }
  return of_run_;
}

Score RepeatScorer::score(std::size_t metric) const {
  if (!averages_splits_) return pooled_.score(metric);
  return {sums_[metric].value / design_.folds(), sums_[metric].why_undefined};
}

}  // namespace moviola

#include "report/simulation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "evaluation/inference/jackknife.hpp"
#include "numeric/statistics.hpp"

namespace moviola::test {
namespace {

using enum Study::Data;
using enum Study::Model;
using enum Study::Split;

constexpr std::uint32_t kGroupSize = 5;
const Target kTwoClasses{.class_values = {0, 1}, .class_names = {"no", "yes"}, .positive = 1};

/// Two useful inputs, two useless ones, and the target.
struct DrawnRows {
  std::array<arma::vec, 4> x;
  arma::vec y;
};

arma::vec draw_column(const Study& study, std::uint32_t rows, Random& random) {
  arma::vec column(rows);
  double shared = random.normal();
  for (std::uint32_t row = 0; row < rows; ++row) {
    double value = random.normal();
    if (study.data == groups && row % kGroupSize == 0) shared = random.normal();
    if (study.data == groups) value = (value + shared) / std::sqrt(2.0);
    if (study.data == series) value = shared = 0.6 * shared + 0.8 * value;
    column[row] = value;
  }
  return column;
}

DrawnRows draw_rows(const Study& study, std::uint32_t rows, Random random) {
  DrawnRows drawn{.y = draw_column(study, rows, random)};
  for (arma::vec& input : drawn.x) input = draw_column(study, rows, random);
  if (study.data == heavy_tails) {
    for (double& noise : drawn.y) {
      double squares = 0;
      for (int degree = 0; degree < 5; ++degree) squares += std::pow(random.normal(), 2);
      noise *= 2 / std::sqrt(squares / 5);
    }
  }
  drawn.y += (1 + study.edge) * drawn.x[0] + drawn.x[1];
  if (study.data == rare_class)
    drawn.y = arma::conv_to<arma::vec>::from(drawn.y > 1.2816 * std::sqrt(2 + std::pow(1 + study.edge, 2)));
  return drawn;
}

arma::vec nearest_targets(const arma::vec& x, const arma::vec& y, const arma::vec& queries) {
  const arma::uvec order = arma::sort_index(x);
  const arma::vec sorted = x(order);
  const arma::vec borders = (sorted.head(x.n_elem - 1) + sorted.tail(x.n_elem - 1)) / 2;
  arma::vec found(queries.n_elem);
  for (arma::uword at = 0; at < found.n_elem; ++at)
    found[at] = y[order[std::lower_bound(borders.begin(), borders.end(), queries[at]) - borders.begin()]];
  return found;
}

arma::vec fit_and_predict(const Study& study, std::size_t model, const DrawnRows& data,
                          const arma::uvec& train, const DrawnRows& other, const arma::uvec& test,
                          Random& random) {
  if (study.model == nearest)
    return nearest_targets(data.x[model](train), data.y(train), other.x[model](test));
  const auto inputs = [&](const DrawnRows& drawn, const arma::uvec& rows) {
    arma::mat x(rows.n_elem, study.model == near_twins ? 3 : 2, arma::fill::ones);
    x.col(1) = drawn.x[study.model == near_twins ? 0 : model](rows);
    if (study.model == near_twins) x.col(2) = drawn.x[2 + model](rows);
    return x;
  };
  const arma::mat x = inputs(data, train);
  const arma::vec weights = arma::inv(x.t() * x) * (x.t() * data.y(train));
  return inputs(other, test) * weights + (study.model == seed_luck ? 0.5 * random.normal() : 0);
}

ScoredRows scored_rows(const Study& study, arma::vec truth, arma::vec value) {
  ScoredRows rows{kTwoClasses, std::move(truth), {.value = std::move(value)}};
  rows.forecast.label = arma::conv_to<arma::vec>::from(rows.forecast.value > 0.2);
  if (study.data == rare_class) {
    const arma::vec probability = 1 / (1 + arma::exp(3.5 - 9 * rows.forecast.value));
    rows.forecast.probabilities = arma::join_rows(1 - probability, probability);
  }
  return rows;
}

Partition partition_for(const Study& study, const RowIdentity& identity, Random random) {
  if (study.split == five_folds) return k_folds(identity, study.rows, 5, random);
  if (study.split == leave_one_out) return unit_folds(identity, study.rows);
  if (study.split == forward) return inner_folds(identity, study.rows, 5, random);
  return moviola::holdout(
      identity, study.rows, [](std::size_t units) { return units / 4; }, random);
}

arma::uvec positions_of(const Rows& rows) { return arma::conv_to<arma::uvec>::from(rows); }

/// One model in one experiment.
struct Contestant {
  Estimate estimate;
  std::vector<double> repeats;
  std::vector<double> runs;
};

void add_repeat(Contestant& contestant, const Study& study, std::size_t model, const Metric& metric,
                const DrawnRows& data, const Partition& partition, const Blocks& blocks, Random& random) {
  arma::uvec tested;
  arma::vec values;
  for (std::size_t index = 0; index < partition.test_sizes.size(); ++index) {
    const Fold fold = partition.fold(index);
    const arma::uvec test = positions_of(fold.test);
    const arma::vec value = fit_and_predict(study, model, data, positions_of(fold.train), data, test, random);
    contestant.runs.push_back(metric.of_rows(scored_rows(study, data.y(test), value)).value);
    tested = arma::join_cols(tested, test);
    values = arma::join_cols(values, value);
  }
  const ScoredRows rows = scored_rows(study, data.y(tested), values);
  contestant.repeats.push_back(metric.of_rows(rows).value);
  if (contestant.repeats.size() > blocks.repeats) return;
  const arma::uvec block = tested.transform([&](arma::uword row) { return blocks.of_row[row]; });
  if (!metric.of_sums) return add_left_out_rows(contestant.estimate, metric, rows, block);
  std::array<Tally, kMostBlocks> tallies;
  for (std::size_t at = 0; at < kMostBlocks; ++at) {
    const ScoredRows part = rows.select(arma::find(block == at));
    if (!part.truth.empty()) tallies[at] = tally_of(part.target, part.truth, part.forecast);
  }
  LeftOutTallies(tallies).add_to(contestant.estimate, metric);
}

bool folds_tell_apart(const std::array<Contestant, 2>& pair, const Blocks& blocks) {
  std::vector<double> differences(pair[0].runs.size());
  std::ranges::transform(pair[0].runs, pair[1].runs, differences.begin(), std::minus());
  return differences.size() > 1 &&
         corrected_t_test(differences, 1 / blocks.train_to_test).p < kSignificanceLevel;
}

}  // namespace

Rates simulate(const Study& study, int experiments, std::uint32_t new_rows) {
  const Metric metric = metrics().make(Node::scalar(study.metric));
  Rows all(study.rows);
  std::iota(all.begin(), all.end(), 0);
  RowIdentity identity{.source = all};
  for (const auto row : all) {
    if (study.data == groups) identity.group.push_back(row / kGroupSize);
    if (study.split == forward) identity.time.push_back(row);
  }
  const bool varies = study.split == five_folds || study.split == Study::Split::holdout;
  const DrawnRows fresh = draw_rows(study, new_rows, Random(1));

  Rates rates;
  std::vector<double> misses;
  std::vector<double> widths;
  for (int experiment = 0; experiment < experiments; ++experiment) {
    Random random = Random(1998).child(experiment);
    const DrawnRows data = draw_rows(study, study.rows, random.child("rows"));
    const Partition first = partition_for(study, identity, random.child(0));
    const Blocks blocks =
        deal_blocks(identity, study.rows, all, {first, study.repeats, varies, study.split == forward},
                    random.child("blocks"));
    std::array<Contestant, 2> pair;
    for (std::size_t model = 0; model < pair.size(); ++model) {
      Contestant& contestant = pair[model];
      for (std::uint32_t repeat = 0; repeat < study.repeats; ++repeat) {
        add_repeat(contestant, study, model, metric, data,
                   partition_for(study, identity, random.child(repeat)), blocks, random);
      }
      contestant.estimate.repeats = contestant.repeats;
      contestant.estimate.value = arma::mean(arma::vec(contestant.repeats));
    }
    rates.told_apart += paired_contrast(pair[0].estimate, pair[1].estimate, blocks).significant() ? 1 : 0;
    rates.told_apart_by_folds += folds_tell_apart(pair, blocks) ? 1 : 0;

    const Interval interval = confidence_interval(pair[0].estimate, blocks);
    if (new_rows == 0 || !interval.known()) continue;
    const arma::uvec train = positions_of(pair[0].runs.size() == 1 ? first.fold(0).train : all);
    const arma::vec value =
        fit_and_predict(study, 0, data, train, fresh, arma::regspace<arma::uvec>(0, new_rows - 1), random);
    const double truth = metric.of_rows(scored_rows(study, fresh.y, value)).value;
    rates.covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
    misses.push_back(std::abs(pair[0].estimate.value - truth));
    widths.push_back(interval.high - interval.low);
  }
  std::ranges::sort(misses);
  std::ranges::sort(widths);
  return {.told_apart = rates.told_apart / experiments,
          .told_apart_by_folds = rates.told_apart_by_folds / experiments,
          .covered = rates.covered / widths.size(),
          .with_interval = static_cast<double>(widths.size()) / experiments,
          .width = quantile(widths, 0.5) / (2 * quantile(misses, 0.95))};
}

}  // namespace moviola::test

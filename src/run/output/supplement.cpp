#include "run/output/supplement.hpp"

#include <algorithm>

#include "evaluation/inference/assessor.hpp"
#include "evaluation/inference/comparison.hpp"
#include "run/output/analyses/analysis.hpp"

namespace moviola {
namespace {

/// A design's baseline, as a rival of its cells.
struct BaselineScore {
  std::vector<double> repeats;
  Estimate estimate;
};

/// A mean or a frequency is lowest in the fold whose test rows are highest, so that pooled it would rank the
/// rows worse than chance does.
void make_constant(CellDetail& detail) {
  std::ranges::fill(detail.prediction, 0);
  std::ranges::fill(detail.probabilities, 1);
}

BaselineScore add_baseline(const Plan& plan, std::size_t at, DesignSummary& summary) {
  const Design& design = plan.designs[at];
  const std::span primary(plan.metrics.data(), 1);
  const bool averages_splits = plan.spec.options().averages_splits;
  Trial trial = plan.baseline(at);
  RepeatScorer scorer(design, primary, averages_splits);
  Assessor assessor(design, primary, averages_splits);
  assessor.start_cell(plan.has_series[at]);
  BaselineScore score;
  const std::size_t distinct_runs = design.traits.is_random ? design.runs() : design.folds();
  for (std::uint32_t run = 0; run < distinct_runs; ++run) {
    RunRecord record = trial.run(run, need_rows(primary));
    if (record.failed()) {
      summary.baseline_runs.assign(design.runs(), kUndefined);
      return {};
    }
    if (primary.front().ranks_rows && !plan.has_series[at]) make_constant(record.detail);
    summary.baseline_runs.push_back(scorer.add(record).front().value);
    assessor.add(record, scorer.pooled());
    if ((run + 1) % design.folds() == 0) score.repeats.push_back(scorer.score(0).value);
  }
  for (std::size_t run = distinct_runs; run < design.runs(); ++run)
    summary.baseline_runs.push_back(summary.baseline_runs[run % design.folds()]);
  summary.baseline_mean = arma::mean(arma::vec(score.repeats));
  score.repeats.resize(design.repeats, score.repeats.front());
  score.estimate = assessor.estimate(0, summary.baseline_mean, score.repeats);
  return score;
}

void add_comparisons(const Plan& plan, Results& results) {
  std::vector<BaselineScore> baselines;
  baselines.reserve(plan.designs.size());
  for (std::size_t design = 0; design < plan.designs.size(); ++design)
    baselines.push_back(results.designs[design].scores_training_rows
                            ? BaselineScore()
                            : add_baseline(plan, design, results.designs[design]));
  const auto estimate_of = [&](std::size_t cell) {
    Estimate estimate = results.contenders.at(cell);
    estimate.repeats = results.repeats(cell, 0);
    return estimate;
  };
  results.comparisons = compare_cells(results, [&](std::size_t cell, std::optional<std::size_t> rival) {
    return paired_contrast(estimate_of(cell),
                           rival ? estimate_of(*rival) : baselines[results.cells[cell].design].estimate,
                           plan.design(cell).blocks);
  });
  results.test = "a paired jackknife test";
  for (Comparison& comparison : results.comparisons) {
    describe_evidence(plan.designs[comparison.design],
                      baselines[comparison.design].estimate.errors_accumulate, results.measures[0].name,
                      comparison);
  }
  results.contenders.clear();
}

/// Where its predictions were not stored, the best cell's first repeat is run again for the report.
void add_best_detail(const Plan& plan, Store& store, Results& results) {
  const std::size_t best = results.best_cell();
  if (best == results.cells.size() || results.details.contains(best)) return;
  CellDetail& detail = results.details[best];
  const std::size_t folds = plan.design(best).folds();
  Trial trial = plan.trial(best);
  const Band* band = plan.cells[best].band;
  store.read(plan.cells[best].key, [&](RunRecord& record) {
    if (record.run >= folds) return;
    if (record.detail.rows.empty() && !record.failed())
      record = trial.run(record.run, true, band != nullptr ? band->memo(record.run).get() : nullptr);
    detail.append(record.detail.shown_part());
  });
  number_as_the_file(*plan.design(best).problem, detail);
}

}  // namespace

void supplement(const Plan& plan, Store& store, Results& results) {
  if (results.measures[0].better != Better::neither) add_comparisons(plan, results);
  add_best_detail(plan, store, results);
  add_descriptions(plan, results);
}

}  // namespace moviola

#include "run/output/supplement.hpp"

#include "evaluation/metrics/scorecard.hpp"

namespace moviola {
namespace {

void add_baseline(const Plan& plan, std::size_t at, DesignSummary& summary) {
  const Design& design = plan.designs[at];
  const std::span primary(plan.metrics.data(), 1);
  Trial trial = plan.baseline(at);
  RepeatScorer scorer(design, primary, plan.spec.options().averages_splits);
  arma::running_stat<double> by_repeat;
  const std::size_t distinct_runs = design.traits.is_random ? design.runs() : design.folds();
  for (std::uint32_t run = 0; run < distinct_runs; ++run) {
    const RunRecord record = trial.run(run, need_rows(primary));
    if (record.failed()) {
      summary.baseline_runs.assign(design.runs(), kUndefined);
      return;
    }
    summary.baseline_runs.push_back(scorer.add(record).front().value);
    if ((run + 1) % design.folds() == 0) by_repeat(scorer.score(0).value);
  }
  for (std::size_t run = distinct_runs; run < design.runs(); ++run)
    summary.baseline_runs.push_back(summary.baseline_runs[run % design.folds()]);
  summary.baseline_mean = by_repeat.count() == distinct_runs / design.folds() ? by_repeat.mean() : kUndefined;
}

/// A large grid stores no predictions, so the best cell's first repeat is run again for the report.
void add_best_detail(const Plan& plan, Results& results) {
  const std::size_t best = results.best_cell();
  if (best == results.cells.size() || results.details.contains(best)) return;
  Trial trial = plan.trial(best);
  CellDetail& detail = results.details[best];
  for (std::uint32_t run = 0; run < plan.design(best).folds(); ++run)
    detail.append(trial.run(run, true).detail);
  number_as_the_file(*plan.design(best).problem, detail);
}

}  // namespace

void supplement(const Plan& plan, Results& results) {
  for (std::size_t design = 0; design < plan.designs.size(); ++design)
    add_baseline(plan, design, results.designs[design]);
  add_best_detail(plan, results);
}

}  // namespace moviola

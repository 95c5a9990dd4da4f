#include <benchmark/benchmark.h>

#include "core/limits.hpp"
#include "models/registry.hpp"
#include "preprocess/select.hpp"
#include "support/trained.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// The benchmark's rows and inputs, of which five matter.
Samples sparse_plane(const benchmark::State& state, bool classifies) {
  Samples samples = drawn_samples(state.range(0), state.range(1), 1, 1,
                                  [](const arma::rowvec& x) { return arma::accu(x.head(5)); });
  samples.columns.resize(samples.x.n_cols);
  if (classifies) {
    samples.y = arma::conv_to<arma::vec>::from(samples.y > 0);
    samples.class_count = 2;
  }
  return samples;
}

void linear_family_fit(benchmark::State& state, const char* spec, bool classifies) {
  const Samples samples = sparse_plane(state, classifies);
  const ModelPtr model = models().make(yaml(spec));
  while (state.KeepRunning()) benchmark::DoNotOptimize(model->fit(samples, Random(0)));
}

void lasso_sweep(benchmark::State& state, bool classifies) {
  Samples samples = sparse_plane(state, classifies);
  std::vector<ModelPtr> cells;
  cells.reserve(100);
  const arma::vec penalties = arma::logspace(-0.5, -2.5, 100);
  for (const double penalty : penalties) {
    cells.push_back(models().make(yaml("{type: lasso, penalty: " + std::to_string(penalty) + "}")));
  }
  while (state.KeepRunning()) {
    samples.memo = Memo(256 * kMiB);
    for (const ModelPtr& cell : cells) benchmark::DoNotOptimize(cell->fit(samples, Random(0)));
  }
}

void select_fit(benchmark::State& state, const char* options, bool classifies) {
  const Samples samples = sparse_plane(state, classifies);
  const StepPtr step = Parameters::read(yaml(options), "select", select_step_type().make);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(step->fit({samples.x, samples.columns, samples.y, samples.class_count}));
  }
}

void narrow_tables(benchmark::internal::Benchmark* family) {
  family->ArgNames({"rows", "inputs"})->Args({200, 8})->Args({2000, 56})->Args({20'000, 30});
  family->Unit(benchmark::kMillisecond);
}
void all_tables(benchmark::internal::Benchmark* family) { family->Apply(narrow_tables)->Args({200, 4000}); }

BENCHMARK_CAPTURE(linear_family_fit, least_squares, "linear", false)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, ridge, "{type: linear, ridge: 1}", false)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, chosen_ridge, "{type: linear, ridge: auto}", false)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, lasso, "lasso", false)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, lasso_of_classes, "lasso", true)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, pls, "pls", false)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, logistic, "logistic", true)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, lda, "lda", true)->Apply(all_tables);
BENCHMARK_CAPTURE(linear_family_fit, qda, "qda", true)->Apply(narrow_tables);
BENCHMARK_CAPTURE(linear_family_fit, naive_bayes, "naive_bayes", true)->Apply(all_tables);
BENCHMARK_CAPTURE(lasso_sweep, number, false)->Apply(all_tables);
BENCHMARK_CAPTURE(lasso_sweep, classes, true)->Apply(all_tables);
BENCHMARK_CAPTURE(select_fit, forward, "{}", false)->Apply(all_tables);
BENCHMARK_CAPTURE(select_fit, forward_of_classes, "{}", true)->Apply(all_tables);
BENCHMARK_CAPTURE(select_fit, backward, "{method: backward}", false)->Apply(narrow_tables);
BENCHMARK_CAPTURE(select_fit, best_four, "{method: best_subset, count: 4}", false)->Apply(narrow_tables);

}  // namespace
}  // namespace moviola::test

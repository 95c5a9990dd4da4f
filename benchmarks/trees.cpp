#include <benchmark/benchmark.h>

#include "support/trained.hpp"

namespace moviola::test {
namespace {

Samples tree_curved_samples(arma::uword rows, arma::uword inputs, arma::uword classes) {
  Samples samples =
      drawn_samples(rows, inputs, 0.5, 1, [](const arma::rowvec& x) { return x[0] * x[1] + std::sin(x[2]); });
  samples.class_count = classes;
  if (classes > 0) samples.y = arma::clamp(arma::floor(samples.y + classes / 2.0), 0, classes - 1);
  return samples;
}

void trees_fit(benchmark::State& state, const char* spec) {
  const Samples samples = tree_curved_samples(state.range(0), state.range(1), state.range(2));
  while (state.KeepRunning()) benchmark::DoNotOptimize(trained(spec, samples));
}

void tree_shapes(benchmark::internal::Benchmark* job) {
  job->ArgNames({"rows", "inputs", "classes"})->Unit(benchmark::kMillisecond);
  job->Args({1000, 12, 0})
      ->Args({1000, 12, 2})
      ->Args({1000, 12, 5})
      ->Args({300, 2000, 2})
      ->Args({100000, 12, 0});
}
BENCHMARK_CAPTURE(trees_fit, tree, "tree")->Apply(tree_shapes);
BENCHMARK_CAPTURE(trees_fit, forest, "{type: random_forest, trees: 10}")->Apply(tree_shapes);
BENCHMARK_CAPTURE(trees_fit, extra, "{type: random_forest, trees: 10, extra_trees: true}")
    ->Apply(tree_shapes);
BENCHMARK_CAPTURE(trees_fit, boosting, "{type: gradient_boosting, rounds: 100}")->Apply(tree_shapes);

void forest_predict(benchmark::State& state) {
  const FittedModelPtr model = trained("random_forest", tree_curved_samples(1000, 12, 0)).model;
  const Samples samples = tree_curved_samples(state.range(0), 12, 0);
  while (state.KeepRunning()) benchmark::DoNotOptimize(model->predict(samples).value.is_empty());
}
BENCHMARK(forest_predict)->ArgName("rows")->Arg(1)->Arg(10000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace moviola::test

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "models/registry.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// Standardised inputs and a noisy, mildly curved target, of the benchmark's rows and inputs.
Samples curved_cohort(const benchmark::State& state) {
  Random random(1);
  Samples samples;
  samples.x = arma::mat(state.range(0), state.range(1)).imbue([&] { return random.normal(); });
  samples.y = arma::sum(samples.x, 1) / std::sqrt(samples.x.n_cols) + 0.4 * arma::sin(1.5 * samples.x.col(0));
  samples.y.for_each([&](double& target) { target = (target + random.normal()) / 1.5; });
  return samples;
}

void kernel_fit(benchmark::State& state, const char* spec) {
  Samples samples = curved_cohort(state);
  const ModelPtr model = models().make(yaml(spec));
  if (model->traits().classifies) {
    samples.y = arma::conv_to<arma::vec>::from(samples.y > 0);
    samples.class_count = 2;
  }
  Fit fit;
  while (state.KeepRunning()) fit = model->fit(samples, Random(1));
  for (const auto& [name, value] : fit.figures) state.counters[name] = value[0];
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["process_peak_MiB"] = usage.ru_maxrss / 1024.0;
}

void kernel_predict(benchmark::State& state, const char* spec) {
  const Samples samples = curved_cohort(state);
  Samples training;
  training.x = samples.x.head_rows(900);
  training.y = samples.y.head(900);
  const FittedModelPtr model = models().make(yaml(spec))->fit(training, Random(1)).model;
  while (state.KeepRunning()) benchmark::DoNotOptimize(model->predict(samples).value.is_empty());
}

void kernel_shapes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Args({14, 3})->Args({900, 3})->Args({900, 7})->Args({900, 200})->Args({3000, 7});
  benchmark->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(kernel_fit, rvm, "rvm")->Apply(kernel_shapes)->Args({8000, 7});
BENCHMARK_CAPTURE(kernel_fit, rvm_large, "rvm")->Args({50'000, 7})->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(kernel_fit, rvm_combined, "{type: rvm, kernel: combined}")->Apply(kernel_shapes);
BENCHMARK_CAPTURE(kernel_fit, rvm_reestimation, "{type: rvm, solver: reestimation}")
    ->Args({900, 7})
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(kernel_fit, svr, "svr")->Apply(kernel_shapes)->Args({10'000, 7});
BENCHMARK_CAPTURE(kernel_fit, svc, "svc")->Apply(kernel_shapes)->Args({10'000, 7});
BENCHMARK_CAPTURE(kernel_fit, rvc, "rvc")->Apply(kernel_shapes);
BENCHMARK_CAPTURE(kernel_fit, knn, "knn")->Apply(kernel_shapes)->Args({50'000, 7});
BENCHMARK_CAPTURE(kernel_fit, rbf_network, "rbf_network")->Apply(kernel_shapes)->Args({50'000, 7});
BENCHMARK_CAPTURE(kernel_predict, rvm, "rvm")->Args({1'000'000, 7})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(kernel_predict, knn, "knn")->Args({100'000, 7})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(kernel_predict, svr, "svr")->Args({1'000'000, 7})->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace moviola::test

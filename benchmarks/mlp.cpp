#include <benchmark/benchmark.h>

#include "support/trained.hpp"

namespace moviola::test {
namespace {

Samples mlp_curved_samples(arma::uword rows, arma::uword inputs) {
  return drawn_samples(rows, inputs, 0.5, 1,
                       [](const arma::rowvec& x) { return x[0] * x[1] + std::sin(x[2]); });
}

void mlp_fit(benchmark::State& state, const char* spec, arma::uword rows, arma::uword inputs) {
  const Samples samples = mlp_curved_samples(rows, inputs);
  while (state.KeepRunning()) benchmark::DoNotOptimize(trained(spec, samples));
}

constexpr const char* kMlpAdam = "{type: mlp, hidden: [64, 32], epochs: 50}";
constexpr const char* kMlpSgd =
    "{type: mlp, hidden: [8, 4], optimizer: sgd, learning_rate: 0.005, batch_size: 1, epochs: 20}";
constexpr const char* kMlpWideSgd =
    "{type: mlp, hidden: [64, 32], optimizer: sgd, learning_rate: 0.001, batch_size: 1, epochs: 20}";
BENCHMARK_CAPTURE(mlp_fit, adam_9000x10, kMlpAdam, 9000, 10)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mlp_fit, adam_900x200, kMlpAdam, 900, 200)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mlp_fit, sgd_900x10, kMlpSgd, 900, 10)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mlp_fit, wide_sgd_900x10, kMlpWideSgd, 900, 10)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mlp_fit, defaults_14x8, "mlp", 14, 8)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mlp_fit, defaults_900x3, "mlp", 900, 3)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(mlp_fit, defaults_100000x10, "mlp", 100000, 10)->Unit(benchmark::kMillisecond);

void mlp_predict(benchmark::State& state) {
  const FittedModelPtr model = trained(kMlpAdam, mlp_curved_samples(100, 10)).model;
  const Samples samples = mlp_curved_samples(state.range(0), 10);
  while (state.KeepRunning()) benchmark::DoNotOptimize(model->predict(samples).value.is_empty());
}
BENCHMARK(mlp_predict)->ArgName("rows")->Arg(1)->Arg(100000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace moviola::test

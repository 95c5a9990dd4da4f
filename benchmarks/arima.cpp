#include <benchmark/benchmark.h>

#include "support/trained.hpp"

namespace moviola::test {
namespace {

void arima_fit(benchmark::State& state, const char* spec) {
  const Samples samples = drawn_series(state.range(0), {0.6, -0.3}, 1, {0.4, 0.25}, 1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(trained(spec, samples));
}

void arima_lengths(benchmark::internal::Benchmark* family) {
  family->ArgName("rows")->Arg(14)->Arg(900)->Arg(9000)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(arima_fit, order_2_1_2, "{type: arima, order: [2, 1, 2]}")->Apply(arima_lengths);
BENCHMARK_CAPTURE(arima_fit, order_5_1_5, "{type: arima, order: [5, 1, 5]}")->Apply(arima_lengths);
BENCHMARK_CAPTURE(arima_fit, chosen_order, "arima")->Apply(arima_lengths);

}  // namespace
}  // namespace moviola::test

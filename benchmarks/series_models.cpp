#include <benchmark/benchmark.h>

#include "support/trained.hpp"

namespace moviola::test {
namespace {

void series_fit(benchmark::State& state, const char* spec) {
  const Samples samples = drawn_series(state.range(0), {0.6, -0.3}, 1, {0.4, 0.25}, 1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(trained(spec, samples));
}

/// Twelve years of months from the airline model, with every so-manyth value missing.
void arima_seasonal_fit(benchmark::State& state, const char* spec) {
  constexpr arma::uword kPeriod = 12;
  Samples samples = drawn_series(kPeriod * 12, {}, 1, {-0.4, 0, 0, 0, 0, 0, 0, 0, 0, 0, -0.6, 0.24}, 1);
  arma::vec& y = samples.y;
  for (arma::uword step = kPeriod; step < y.n_elem; ++step) y[step] += y[step - kPeriod];
  if (const arma::uword every = state.range(0); every > 0) {
    y(arma::regspace<arma::uvec>(every, every, y.n_elem - 2)).fill(arma::datum::nan);
  }
  while (state.KeepRunning()) benchmark::DoNotOptimize(trained(spec, samples));
}

void arima_gaps(benchmark::internal::Benchmark* family) {
  family->ArgName("gap_every")->Arg(0)->Arg(17)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(arima_seasonal_fit, airline, "{type: arima, order: [0, 1, 1], seasonal: [0, 1, 1, 12]}")
    ->Apply(arima_gaps);
BENCHMARK_CAPTURE(arima_seasonal_fit, chosen_order, "{type: arima, season: 12}")->Apply(arima_gaps);

void series_lengths(benchmark::internal::Benchmark* family) {
  family->ArgName("rows")->Arg(14)->Arg(900)->Arg(9000)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(series_fit, arima_2_1_2, "{type: arima, order: [2, 1, 2]}")->Apply(series_lengths);
BENCHMARK_CAPTURE(series_fit, arima_5_1_5, "{type: arima, order: [5, 1, 5]}")->Apply(series_lengths);
BENCHMARK_CAPTURE(series_fit, arima_chosen, "arima")->Apply(series_lengths);
BENCHMARK_CAPTURE(series_fit, naive, "{type: naive, season: 4, drift: true}")->Apply(series_lengths);

}  // namespace
}  // namespace moviola::test

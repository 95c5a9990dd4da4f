#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <ctime>

#include "core/limits.hpp"
#include "models/registry.hpp"
#include "numeric/blas.hpp"
#include "support/plain_lms.hpp"
#include "support/quiniela.hpp"
#include "support/trained.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

Samples lms_noisy_plane(const benchmark::State& state) {
  return drawn_samples(state.range(0), state.range(1), 1, 1,
                       [](const arma::rowvec& x) { return arma::accu(x) / std::sqrt(x.n_elem); });
}

/// Repeats share their samples, as in a run. Returns the processor time of a fit.
double time_lms(benchmark::State& state, const std::string& spec, Samples& samples) {
  pin_blas_to_one_thread();
  samples.memo = Memo(256 * kMiB);
  const ModelPtr model = models().make(yaml(spec));
  std::uint64_t seed = 0;
  const std::clock_t start = std::clock();
  while (state.KeepRunning()) benchmark::DoNotOptimize(model->fit(samples, Random(seed++)));
  return static_cast<double>(std::clock() - start) / state.iterations();
}

/// The counter `speedup` is against the plain loop built with this project's flags. scripts/bench builds it
/// with -O3 -march=native.
void race_plain_lms(benchmark::State& state, Samples samples, double rate) {
  const double ours = time_lms(state, fmt::format("{{type: lms, learning_rate: {}}}", rate), samples);
  const std::int64_t fits = state.iterations() / 30 + 1;
  const std::clock_t start = std::clock();
  for (std::int64_t seed = 0; seed < fits; ++seed) {
    benchmark::DoNotOptimize(plain_lms(samples.x, samples.y, rate, Random(seed)));
  }
  state.counters["speedup"] = static_cast<double>(std::clock() - start) / fits / ours;
}

void lms_prueba2(benchmark::State& state) { race_plain_lms(state, prueba2_samples(state.range(0)), 0.0015); }
BENCHMARK(lms_prueba2)->ArgName("inputs")->Arg(26)->Arg(20)->Arg(10)->Arg(6)->Unit(benchmark::kMicrosecond);

void lms_shapes(benchmark::internal::Benchmark* family) {
  family->ArgNames({"rows", "inputs"})->Unit(benchmark::kMicrosecond);
  family->Args({14, 8})->Args({1000, 3})->Args({1000, 200})->Args({10000, 10});
}

void lms_given_rate(benchmark::State& state) {
  race_plain_lms(state, lms_noisy_plane(state), 0.1 / state.range(1));
}
BENCHMARK(lms_given_rate)->Apply(lms_shapes);

void lms_chosen_rate(benchmark::State& state) {
  Samples samples = lms_noisy_plane(state);
  time_lms(state, "lms", samples);
}
BENCHMARK(lms_chosen_rate)->Apply(lms_shapes)->Args({100000, 10});

}  // namespace
}  // namespace moviola::test

// What it costs to send a fit and a prediction to a Python worker, with an estimator that does nothing.

#include <benchmark/benchmark.h>

#include "models/external/external.hpp"
#include "models/registry.hpp"
#include "spec/yaml.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

void python_overhead_on_1000_rows(benchmark::State& state, const std::string& input) {
  const auto permit = allow_outside_programs();
  const Workspace work;
  work.write("idle.py", R"(import numpy
class Idle:
    def fit(self, x, y): pass
    def predict(self, x): return numpy.zeros(len(x))
)");
  const ModelPtr model = models().make(
      parse_yaml({"s.yaml", work.path(), "{type: python, class: idle.Idle, input: " + input + "}"}));
  Samples samples;
  samples.x.ones(1000, 10);
  samples.y.ones(1000);
  const Inputs test{.x = arma::mat(250, 10, arma::fill::ones)};
  try {
    benchmark::DoNotOptimize(model->fingerprint());
  } catch (const InputError& error) {
    state.SkipWithError(error.what());
  }
  while (state.KeepRunning())
    benchmark::DoNotOptimize(model->fit(samples, Random(1)).model->predict(test).value.is_empty());
}
BENCHMARK_CAPTURE(python_overhead_on_1000_rows, frame, "frame")->Unit(benchmark::kMillisecond)->UseRealTime();
BENCHMARK_CAPTURE(python_overhead_on_1000_rows, array, "array")->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
}  // namespace moviola::test

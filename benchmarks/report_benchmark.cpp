#include <benchmark/benchmark.h>

#include "report/report.hpp"
#include "run/store/archive.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// All that src/report adds to a run of configs/prueba2.yaml.
void report_of_prueba2(benchmark::State& state) {
  const Workspace workspace;
  workspace.runner("$SOURCE/configs/prueba2.yaml --out out");
  const Results results = read_results(workspace.path("out") / kResultsFile);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(terminal_summary(results) + markdown_summary(results) + latex_summary(results));
    benchmark::DoNotOptimize(html_report({&results, 1}, std::nullopt));
  }
}
BENCHMARK(report_of_prueba2)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace moviola::test

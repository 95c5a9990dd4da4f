// What the run store and the report cost Prueba 2, as shares of the whole command on every core.

#include <benchmark/benchmark.h>

#include <chrono>

#include "numeric/blas.hpp"
#include "report/report.hpp"
#include "run/output/output_folder.hpp"
#include "run/plan/plan.hpp"
#include "run/store/store.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void store_and_report_in_prueba2(benchmark::State& state) {
  pin_blas_to_one_thread();
  const std::string config = source_folder() / "configs/prueba2.yaml";
  const Plan plan(Spec({config}), {});
  std::vector<std::vector<RunRecord>> finished(plan.cells.size());
  for (std::size_t cell = 0; cell < finished.size(); ++cell) {
    Trial trial = plan.trial(cell);
    for (std::uint32_t run = 0; run < plan.design(cell).runs(); ++run) {
      finished[cell].push_back(trial.run(run, plan.needs_detail(cell, run)));
    }
  }
  double whole = 0;
  double storing = 0;
  double reporting = 0;
  while (state.KeepRunning()) {
    const Workspace work;
    whole += seconds_for([&] { work.runner("'" + config + "' --out out"); });
    auto records = finished;
    storing += seconds_for([&] {
      Store store(work.path(kStoreFile));
      for (std::size_t cell = 0; cell < records.size(); ++cell) {
        store.transaction([&] { store.add(plan.cells[cell].key, records[cell]); });
      }
      for (const PlannedCell& cell : plan.cells)
        store.read(cell.key, [](RunRecord& record) { benchmark::DoNotOptimize(record); });
    });
    const Results results = read_results(work.path("out") / kResultsFile);
    reporting += seconds_for([&] {
      write_file(work.path("report.html"), html_report({&results, 1}, std::nullopt));
    });
  }
  state.counters["command_ms"] = 1000 * whole / state.iterations();
  state.counters["store_percent"] = 100 * storing / whole;
  state.counters["report_percent"] = 100 * reporting / whole;
}
BENCHMARK(store_and_report_in_prueba2)->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(20);

}  // namespace
}  // namespace moviola::test

// Reading text files: the time for each row, and the peak memory as a multiple of the numbers' own.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <malloc.h>

#include <fstream>

#include "core/random.hpp"
#include "data/fetch/files.hpp"
#include "data/read/reading.hpp"
#include "support/workspace.hpp"

namespace moviola {
namespace {

constexpr int kReadColumns = 30;

/// A field of /proc/self/status.
double status_bytes(const std::string& field) {
  const std::string status = read_file("/proc/self/status");
  return 1024 * std::stod(status.substr(status.find(field) + field.size()));
}

void write_wide_file(const std::filesystem::path& path, std::int64_t rows) {
  std::ofstream file(path);
  Random random(1);
  for (std::int64_t row = -1; row < rows; ++row) {
    for (int column = 0; column < kReadColumns; ++column) {
      file << (row < 0 ? fmt::format("x{}", column)
                       : fmt::format("{:.{}f}", 100 + 30 * random.normal(), column % 5))
           << (column + 1 < kReadColumns ? ',' : '\n');
    }
  }
}

void read_wide_csv(benchmark::State& state) {
  const test::Workspace folder;
  const std::int64_t rows = state.range(0);
  write_wide_file(folder.path("wide.csv"), rows);
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Forgets the peak so far.
  const double before = status_bytes("VmRSS:");
  for ([[maybe_unused]] auto pass : state) benchmark::DoNotOptimize(read_table(folder.path("wide.csv"), {}));
  state.counters["peak_over_numbers"] = (status_bytes("VmHWM:") - before) / (8.0 * kReadColumns * rows);
  state.SetItemsProcessed(state.iterations() * rows);
}
BENCHMARK(read_wide_csv)->Arg(100'000)->Arg(1'000'000)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace moviola

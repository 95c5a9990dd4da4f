#include "run/execute/worker.hpp"

#include <chrono>

#include "run/execute/schedule.hpp"

namespace moviola {

void work(const Plan& plan, const Exchange& exchange) {
  // Jobs grow until they outweigh the cost of asking for one, and stay short enough to end together.
  constexpr std::chrono::milliseconds kLongEnough(2);
  std::optional<Trial> trial;
  std::uint32_t cell = Schedule::kNoCell;
  for (Batch job = exchange({cell}); !job.runs.empty();) {
    if (job.cell != cell) trial.emplace(plan.trial(job.cell));
    cell = job.cell;
    const auto start = std::chrono::steady_clock::now();
    job.records.reserve(job.runs.size());
    for (const auto run : job.runs) job.records.push_back(trial->run(run, plan.needs_detail(cell, run)));
    const bool quick = std::chrono::steady_clock::now() - start < kLongEnough;
    job.wanted = job.runs.size() * (quick ? 2 : 1);
    job = exchange(std::move(job));
  }
}

}  // namespace moviola

#include "run/execute/schedule.hpp"

#include <algorithm>

namespace moviola {

Schedule::Schedule(const Plan& plan, Store& store, Shard shard, bool retry_failed)
    : plan_(plan), to_do_(plan.run_count) {
  for (std::size_t run = shard.index - 1; run < plan.run_count; run += shard.count, ++size_)
    to_do_[run] = true;
  if (store.empty()) return;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    store.read(plan.cells[cell].key, [&](const RunRecord& record) {
      if (record.run >= plan.design(cell).runs()) return;
      const bool lacks_detail = plan.needs_detail(cell, record.run) && record.detail.rows.empty();
      auto to_do = to_do_[plan.outline.cells[cell].first_run + record.run];
      if (!to_do || (record.failed() ? retry_failed : lacks_detail)) return;
      to_do = false;
      ++already_stored_;
    });
  }
  size_ -= already_stored_;
}

Batch Schedule::take(std::uint32_t cell, std::size_t wanted) {
  Batch job{cell};
  const std::size_t first = plan_.outline.cells[cell].first_run;
  const std::size_t end = plan_.design(cell).runs();
  std::uint32_t& run = next_run_[cell];
  for (; run < end && job.runs.size() < wanted; ++run) {
    if (to_do_[first + run]) job.runs.push_back(run);
  }
  if (run == end) next_run_.erase(cell);
  return job;
}

Batch Schedule::next(std::uint32_t previous_cell, std::size_t wanted) {
  const std::scoped_lock lock(mutex_);
  Batch job = next_run_.contains(previous_cell) ? take(previous_cell, wanted) : Batch();
  while (job.runs.empty() && next_cell_ < plan_.cells.size()) job = take(next_cell_++, 1);
  const auto runs_left = [&](const auto& open) { return plan_.design(open.first).runs() - open.second; };
  while (job.runs.empty() && !next_run_.empty())
    job = take(std::ranges::max_element(next_run_, {}, runs_left)->first, 1);
  return job;
}

void Schedule::cancel() {
  const std::scoped_lock lock(mutex_);
  next_cell_ = plan_.cells.size();
  next_run_.clear();
}

}  // namespace moviola

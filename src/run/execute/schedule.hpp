#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "run/plan/plan.hpp"
#include "run/store/archive.hpp"
#include "run/store/store.hpp"

namespace moviola {

/// One of `count` equal parts of the runs, from 1.
struct Shard {
  std::size_t index = 1;
  std::size_t count = 1;
};

/// Hands out the runs that are still to do. Safe to use from several threads.
class Schedule {
 public:
  /// The shard's runs that `store` lacks. A failed run is tried again if `retry_failed` says so.
  Schedule(const Plan& plan, Store& store, Shard shard, bool retry_failed);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t already_stored() const { return already_stored_; }

  /// A worker stays with its cell, whose options and folds it has at hand, and gets up to `wanted` runs of
  /// it. Then it gets one run of a new cell or, at the end, of the cell with most left. No runs means no more
  /// work.
  Batch next(std::uint32_t previous_cell, std::size_t wanted);
  /// Hands out nothing more.
  void cancel();

  static constexpr std::uint32_t kNoCell = std::numeric_limits<std::uint32_t>::max();

 private:
  Batch take(std::uint32_t cell, std::size_t wanted);

  const Plan& plan_;
  std::vector<bool> to_do_;
  std::size_t size_ = 0;
  std::size_t already_stored_ = 0;
  std::mutex mutex_;
  std::uint32_t next_cell_ = 0;
  std::map<std::uint32_t, std::uint32_t> next_run_;  // Of the cells that are begun and not used up.
};

}  // namespace moviola

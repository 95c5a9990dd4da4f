#include "run/execute/executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "numeric/blas.hpp"

namespace moviola {
namespace {

using namespace std::chrono_literals;

/// Where workers leave finished runs for the one thread that writes.
struct Inbox {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::uint32_t, std::vector<RunRecord>> finished;
  std::size_t waiting = 0;
  int working_threads = 0;
  bool closed = false;
  std::exception_ptr error;

  static constexpr std::size_t kWorthWriting = 1024;  // Few enough to be in the cache still.
  static constexpr std::size_t kFull = 32 * kWorthWriting;

  /// Returns whether a run failed.
  bool deliver(Batch& batch, bool may_wait) {
    if (batch.records.empty()) return false;
    const bool failed = std::ranges::any_of(batch.records, &RunRecord::failed);
    std::unique_lock lock(mutex);
    if (may_wait) changed.wait(lock, [&] { return waiting < kFull || closed; });
    waiting += batch.records.size();
    std::vector<RunRecord>& kept = finished[batch.cell];
    if (kept.empty()) kept.swap(batch.records);
    std::ranges::move(batch.records, std::back_inserter(kept));
    if (waiting >= kWorthWriting) changed.notify_all();
    return failed;
  }
};

/// Stores and reports finished runs.
class Recorder {
 public:
  Recorder(const Plan& plan, Store& store, const Monitor& monitor)
      : plan_(plan), store_(store), monitor_(monitor) {}

  [[nodiscard]] std::size_t done() const { return done_; }
  [[nodiscard]] std::size_t failed() const { return failed_; }

  void drain(Inbox& inbox) {
    std::unique_lock lock(inbox.mutex);
    auto finished = std::exchange(inbox.finished, {});
    done_ += std::exchange(inbox.waiting, 0);
    lock.unlock();
    inbox.changed.notify_all();
    if (!finished.empty()) {
      store_.transaction([&] {
        for (auto& [cell, records] : finished) record(cell, std::move(records));
      });
    }
    for (const std::string& failure : std::exchange(failures_, {})) monitor_.say(failure);
  }

 private:
  void record(std::uint32_t cell, std::vector<RunRecord> records) {
    constexpr std::size_t kMostReportedCells = 50;
    if (!std::ranges::is_sorted(records, {}, &RunRecord::run))
      std::ranges::sort(records, {}, &RunRecord::run);
    for (const RunRecord& record : records) {
      if (!record.failed()) continue;
      ++failed_;
      if (reported_.size() == kMostReportedCells || !reported_.insert(cell).second) continue;
      const std::size_t folds = plan_.design(cell).folds();
      failures_.push_back(fmt::format("{}, repeat {}, fold {} failed: {}", plan_.outline.cell_name(cell),
                                      record.run / folds + 1, record.run % folds + 1, record.failure));
    }
    store_.add(plan_.cells[cell].key, records);
  }

  const Plan& plan_;
  Store& store_;
  const Monitor& monitor_;
  std::vector<std::string> failures_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  std::set<std::uint32_t> reported_;
};

/// The threads that train, and the loop of the one that writes.
class Execution {
 public:
  Execution(const Plan& plan, Schedule& schedule, Cluster& cluster, bool fail_fast)
      : plan_(plan), schedule_(schedule), cluster_(cluster), fail_fast_(fail_fast) {}
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() {
    if (!over_) halt();
  }

  void start(std::size_t threads) {
    inbox_.working_threads = static_cast<int>(threads);
    threads_.reserve(threads);
    while (threads_.size() < threads) threads_.emplace_back([this] { train(); });
  }

  /// Stores and reports until all the threads and ranks are done.
  void supervise(Recorder& recorder, const Monitor& monitor) {
    RunProgress progress{.total = schedule_.size()};
    monitor.report(progress);
    auto last_stored = std::chrono::steady_clock::now();
    while (!over_) {
      const bool stopping = monitor.stop.stop_requested();
      if (stopping) halt();
      const bool serving = !stopping && cluster_.busy_ranks() > 0;
      const bool due = wait(serving);
      if (serving) cluster_.serve(exchange(false));
      if (!over_ && !due && std::chrono::steady_clock::now() - last_stored < Monitor::kReportEvery) continue;
      recorder.drain(inbox_);
      last_stored = std::chrono::steady_clock::now();
      progress.done = recorder.done();
      progress.stopping = stopping;
      monitor.report(progress);
      const std::scoped_lock lock(inbox_.mutex);
      if (inbox_.error) std::rethrow_exception(inbox_.error);
    }
  }

 private:
  Exchange exchange(bool may_wait) {
    return [this, may_wait](Batch finished) {
      if (inbox_.deliver(finished, may_wait) && fail_fast_) halt();
      return schedule_.next(finished);
    };
  }

  void train() {
    std::exception_ptr error;
    try {
      pin_blas_to_one_thread();
      work(plan_, exchange(true));
    } catch (const Cancelled&) {
      if (!plan_.stop.stop_requested()) error = std::current_exception();
    } catch (...) {
      error = std::current_exception();
    }
    const std::scoped_lock lock(inbox_.mutex);
    if (error) inbox_.error = error;
    --inbox_.working_threads;
    inbox_.changed.notify_all();
  }

  /// Returns whether enough runs have finished to be worth a write.
  bool wait(bool serving) {
    std::unique_lock lock(inbox_.mutex);
    const auto due = [&] { return inbox_.waiting >= Inbox::kWorthWriting; };
    const auto done = [&] { return !serving && inbox_.working_threads == 0; };
    inbox_.changed.wait_for(lock, serving ? 100us : Monitor::kReportEvery, [&] { return due() || done(); });
    over_ = done();
    return due();
  }

  void halt() {
    schedule_.cancel();
    std::stop_source(plan_.stop).request_stop();
    const std::scoped_lock lock(inbox_.mutex);
    inbox_.closed = true;
    inbox_.changed.notify_all();
  }

  const Plan& plan_;
  Schedule& schedule_;
  Cluster& cluster_;
  bool fail_fast_;
  bool over_ = false;
  Inbox inbox_;
  std::vector<std::jthread> threads_;  // Last, so that they are joined while the rest is whole.
};

}  // namespace

std::size_t execute(const Plan& plan, Schedule& schedule, Store& store, Cluster& cluster,
                    const ExecutionOptions& options, const Monitor& monitor) {
  Recorder recorder(plan, store, monitor);
  Execution execution(plan, schedule, cluster, options.fail_fast);
  execution.start(std::min<std::size_t>(options.threads, schedule.size()));
  execution.supervise(recorder, monitor);
  stop_if_requested(monitor.stop);
  if (options.fail_fast && recorder.failed() > 0)
    throw FitError("stopped at the first failed run (--fail-fast)");
  return recorder.failed();
}

}  // namespace moviola

#include "run/execute/executor.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <thread>

#include "run/execute/progress.hpp"

namespace moviola {
namespace {

using namespace std::chrono_literals;

std::atomic<int> caught_signal = 0;

/// While it lives, SIGINT and SIGTERM only set caught_signal.
class SignalTrap {
 public:
  SignalTrap() : interrupt_(std::signal(SIGINT, note)), terminate_(std::signal(SIGTERM, note)) {}
  SignalTrap(const SignalTrap&) = delete;
  SignalTrap& operator=(const SignalTrap&) = delete;
  ~SignalTrap() {
    std::signal(SIGINT, interrupt_);
    std::signal(SIGTERM, terminate_);
  }

 private:
  static void note(int signal) { caught_signal = signal; }
  void (*interrupt_)(int);
  void (*terminate_)(int);
};

/// Where workers leave finished runs for the one thread that writes.
struct Inbox {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<std::uint32_t, std::vector<RunRecord>> finished;
  std::size_t waiting = 0;
  int working_threads = 0;
  bool closed = false;
  std::exception_ptr error;

  static constexpr std::size_t kWorthWriting = 4096;
  static constexpr std::size_t kFull = 8 * kWorthWriting;

  /// Returns whether a run failed.
  bool deliver(Batch& batch, bool may_wait) {
    if (batch.records.empty()) return false;
    const bool failed = std::ranges::any_of(batch.records, &RunRecord::failed);
    std::unique_lock lock(mutex);
    if (may_wait) changed.wait(lock, [&] { return waiting < kFull || closed; });
    std::ranges::move(batch.records, std::back_inserter(finished[batch.cell]));
    waiting += batch.records.size();
    if (waiting >= kWorthWriting) changed.notify_all();
    return failed;
  }
};

/// Stores and reports finished runs.
class Recorder {
 public:
  Recorder(const Plan& plan, Store& store, std::size_t total)
      : plan_(plan), store_(store), progress_(total) {}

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
    progress_.update(done_);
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
      progress_.clear();
      spdlog::error("{}, repeat {}, fold {} failed: {}", plan_.outline.cell_name(cell),
                    record.run / folds + 1, record.run % folds + 1, record.failure);
    }
    store_.add(plan_.cells[cell].key, std::move(records));
  }

  const Plan& plan_;
  Store& store_;
  Progress progress_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  std::set<std::uint32_t> reported_;
};

void start_worker(std::shared_ptr<const Plan> plan, std::shared_ptr<Inbox> inbox, Exchange exchange) {
  // It shares ownership of all that it touches, so that an interruption need not wait for a long fit.
  std::thread([plan = std::move(plan), inbox = std::move(inbox), exchange = std::move(exchange)]() mutable {
    std::exception_ptr error;
    try {
      work(*plan, exchange);
    } catch (...) {
      error = std::current_exception();
    }
    exchange = nullptr;
    plan.reset();
    const std::scoped_lock lock(inbox->mutex);
    if (error) inbox->error = error;
    --inbox->working_threads;
    inbox->changed.notify_all();
  }).detach();
}

}  // namespace

std::size_t execute(const std::shared_ptr<const Plan>& plan, const std::shared_ptr<Schedule>& schedule,
                    Store& store, Cluster& cluster, const ExecutionOptions& options) {
  constexpr auto kStoreEvery = 100ms;
  const SignalTrap trap;
  const auto inbox = std::make_shared<Inbox>();
  const auto exchange = [&](bool may_wait) -> Exchange {
    return [inbox, schedule, may_wait, fail_fast = options.fail_fast](Batch finished) {
      if (inbox->deliver(finished, may_wait) && fail_fast) schedule->cancel();
      return schedule->next(finished.cell, finished.wanted);
    };
  };
  const int threads = static_cast<int>(std::min<std::size_t>(options.threads, schedule->size()));
  inbox->working_threads = threads;
  for (int thread = 0; thread < threads; ++thread) start_worker(plan, inbox, exchange(true));

  Recorder recorder(*plan, store, schedule->size());
  auto last_stored = std::chrono::steady_clock::now();
  std::unique_lock lock(inbox->mutex, std::defer_lock);
  const auto threads_done = [&] { return inbox->working_threads == 0; };
  try {
    for (bool over = false; !over;) {
      lock.lock();
      const auto due = [&] { return inbox->waiting >= Inbox::kWorthWriting; };
      const bool serving = cluster.busy_ranks() > 0;
      inbox->changed.wait_for(lock, serving ? 100us : kStoreEvery,
                              [&] { return due() || (!serving && threads_done()); });
      over = (!serving && threads_done()) || caught_signal != 0;
      const bool store_now = over || due() || std::chrono::steady_clock::now() - last_stored >= kStoreEvery;
      const std::exception_ptr error = inbox->error;
      lock.unlock();
      cluster.serve(exchange(false));
      if (store_now) {
        recorder.drain(*inbox);
        last_stored = std::chrono::steady_clock::now();
      }
      if (error) std::rethrow_exception(error);
    }
  } catch (...) {
    schedule->cancel();
    lock.lock();
    inbox->closed = true;
    inbox->changed.notify_all();
    inbox->changed.wait(lock, threads_done);
    throw;
  }
  if (caught_signal != 0) {
    schedule->cancel();
    throw Interrupted(caught_signal, fmt::format("interrupted with {} runs stored; the same command resumes",
                                                 recorder.done() + schedule->already_stored()));
  }
  if (options.fail_fast && recorder.failed() > 0)
    throw FitError("stopped at the first failed run (--fail-fast)");
  return recorder.failed();
}

}  // namespace moviola

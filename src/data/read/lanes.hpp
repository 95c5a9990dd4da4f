#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace moviola {

/// Threads for work whose order matters. The tasks of one lane run one after another, as they were posted,
/// while lanes run beside each other. So what a lane makes is the same for any number of threads.
class Lanes {
 public:
  /// The caller's thread counts as one. With no other, a task runs as it is posted.
  explicit Lanes(std::size_t threads);
  ~Lanes();

  [[nodiscard]] std::size_t threads() const { return workers_.size() + 1; }
  /// Lower lanes are served first. While this one is far behind, the caller works too, which bounds the
  /// memory that waiting tasks hold. This and wait() throw what a task has thrown.
  void post(std::size_t lane, std::function<void()> task);
  /// Works until every task is done.
  void wait();
  /// Drops the tasks that have not begun, and waits for the others.
  void abandon() noexcept;
  /// Calls `task` with each number below `count`, in any order, and waits.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  struct Lane {
    std::deque<std::function<void()>> tasks;
    bool busy = false;
  };

  /// Runs tasks, or sleeps, until `done`.
  void work_until(std::unique_lock<std::mutex>& lock, bool lowest_first, const std::function<bool()>& done);
  [[nodiscard]] bool idle() const;
  void drop_tasks();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Lane> lanes_;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::vector<std::jthread> workers_;  // Last, so that they are joined while the rest is whole.
};

/// A file's digest cannot be shared out, so it is served first. The columns take the lanes after it.
inline constexpr std::size_t kDigestLane = 0;

}  // namespace moviola

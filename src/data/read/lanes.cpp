#include "data/read/lanes.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <utility>

namespace moviola {

Lanes::Lanes(std::size_t threads) {
  workers_.reserve(threads);
  try {
    while (workers_.size() + 1 < threads) {
      workers_.emplace_back([this] {
        std::unique_lock lock(mutex_);
        work_until(lock, true, [this] { return closing_; });
      });
    }
  } catch (const std::system_error&) {
    return;  // Those that the system allows do the same work.
  }
}

Lanes::~Lanes() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void Lanes::work_until(std::unique_lock<std::mutex>& lock, bool lowest_first,
                       const std::function<bool()>& done) {
  while (!done()) {
    Lane* ready = nullptr;
    for (Lane& lane : lanes_) {
      if (!lane.busy && !lane.tasks.empty() && (ready == nullptr || !lowest_first)) ready = &lane;
    }
    if (ready == nullptr) {
      changed_.wait(lock);
      continue;
    }
    std::function<void()> task = std::move(ready->tasks.front());
    ready->tasks.pop_front();
    ready->busy = true;
    lock.unlock();
    std::exception_ptr thrown;
    try {
      std::exchange(task, nullptr)();
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    ready->busy = false;
    if (!failure_) failure_ = thrown;
    if (failure_) drop_tasks();
    changed_.notify_all();
  }
}

bool Lanes::idle() const {
  return std::ranges::all_of(lanes_, [](const Lane& lane) { return !lane.busy && lane.tasks.empty(); });
}

void Lanes::drop_tasks() {
  for (Lane& lane : lanes_) lane.tasks.clear();
}

void Lanes::post(std::size_t lane, std::function<void()> task) {
  constexpr std::size_t kMostWaiting = 16;
  if (workers_.empty()) return task();
  std::unique_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  if (lane >= lanes_.size()) lanes_.resize(lane + 1);
  lanes_[lane].tasks.push_back(std::move(task));
  changed_.notify_one();
  work_until(lock, false, [&] { return lanes_[lane].tasks.size() <= kMostWaiting; });
}

void Lanes::wait() {
  std::unique_lock lock(mutex_);
  work_until(lock, false, [this] { return idle(); });
  if (failure_) std::rethrow_exception(failure_);
}

void Lanes::abandon() noexcept {
  std::unique_lock lock(mutex_);
  drop_tasks();
  changed_.wait(lock, [this] { return idle(); });
}

void Lanes::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  try {
    for (std::size_t lane = 0; lane < threads(); ++lane) {
      post(lane, [&] {
        for (std::size_t at = next++; at < count; at = next++) task(at);
      });
    }
    wait();
  } catch (...) {
    abandon();
    throw;
  }
}

}  // namespace moviola

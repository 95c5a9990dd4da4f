#pragma once

#include <chrono>
#include <cstddef>

namespace moviola {

/// Runs done, their rate and the time left, on standard error: one line that is rewritten on a terminal, and
/// an occasional plain line elsewhere.
class Progress {
 public:
  explicit Progress(std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(std::size_t done);
  /// Makes room for another message.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_;
  bool on_terminal_;
  bool line_shown_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace moviola

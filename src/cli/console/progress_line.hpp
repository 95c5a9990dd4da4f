#pragma once

#include <chrono>

#include "run/execute/monitor.hpp"

namespace moviola {

/// What is done, its rate and the time left, on standard error: one line that is rewritten on a terminal, and
/// an occasional plain line elsewhere.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void update(const RunProgress& progress);
  /// Makes room for another message.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool line_shown_ = false;
  RunProgress::Stage stage_ = RunProgress::Stage::summarising;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

}  // namespace moviola

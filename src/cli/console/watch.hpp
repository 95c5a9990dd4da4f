#pragma once

#include <chrono>
#include <optional>

#include "experiment/run_experiment.hpp"

namespace moviola {

/// Attends to one experiment on the user's behalf: shows its progress and messages, and turns SIGINT and
/// SIGTERM into a request to stop. A process that was interrupted ends by that signal, when the Watch does or
/// a moment after its runs are stored, whichever is first. So it must outlive the experiment.
class Watch {
 public:
  Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// With its callbacks and its stop token set.
  RunOptions attach(RunOptions options);

 private:
  void notice(const RunProgress& progress);
  [[noreturn]] void end_process();

  std::stop_source stop_;
  std::size_t runs_stored_ = 0;
  std::optional<std::chrono::steady_clock::time_point> stopping_since_;
  void (*on_interrupt_)(int);
  void (*on_terminate_)(int);
};

}  // namespace moviola

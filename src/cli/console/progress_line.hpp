#pragma once

#include <string>
#include <thread>

#include "run/execute/monitor.hpp"

namespace moviola {

/// While it lives, standard error shows what the runner is doing and for how long: on one line that is
/// rewritten on a terminal, and on an occasional plain line elsewhere. It has a thread of its own, so work
/// that reports nothing shows signs of life too. Quick work shows nothing.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

 private:
  std::jthread painter_;
};

/// Says what is being done from now on, as in "reading the data".
void show_activity(std::string activity);
/// The same, with the count, the rate and the time left.
void show_progress(const RunProgress& progress);

std::string progress_text(const RunProgress& progress, double seconds);

}  // namespace moviola

#include "cli/console/watch.hpp"

#include <spdlog/spdlog.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "cli/console/progress_line.hpp"

namespace moviola {
namespace {

std::atomic<int> caught_signal = 0;

void note_signal(int signal) { caught_signal = signal; }

}  // namespace

Watch::Watch()
    : on_interrupt_(std::signal(SIGINT, note_signal)), on_terminate_(std::signal(SIGTERM, note_signal)) {}

Watch::~Watch() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_terminate_);
  if (caught_signal != 0) end_process();
  show_activity("working");
}

RunOptions Watch::attach(RunOptions options) {
  options.on_progress = [this](const RunProgress& progress) { notice(progress); };
  options.on_message = [](const std::string& message) { spdlog::info("{}", message); };
  show_activity("looking for stored runs");
  options.stop = stop_.get_token();
  return options;
}

void Watch::notice(const RunProgress& progress) {
  constexpr std::chrono::milliseconds kPatience(250);  // A model need not heed the request.
  if (progress.stage == RunProgress::Stage::training) runs_stored_ = progress.done;
  show_progress(progress);
  if (caught_signal != 0) stop_.request_stop();
  if (!progress.stopping) return;
  const auto now = std::chrono::steady_clock::now();
  if (!stopping_since_) stopping_since_ = now;
  if (now - *stopping_since_ > kPatience) end_process();
}

void Watch::end_process() {
  spdlog::warn("interrupted with {} more runs stored; the same command resumes", runs_stored_);
  std::fflush(stdout);
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);  // So that a shell's loop stops too.
  std::_Exit(128 + caught_signal);
}

}  // namespace moviola

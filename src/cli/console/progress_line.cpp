#include "cli/console/progress_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "cli/console/terminal.hpp"

namespace moviola {
namespace {

using namespace std::chrono_literals;
using ProgressClock = std::chrono::steady_clock;

struct CurrentWork {
  std::mutex mutex;
  std::string activity = "working";
  std::optional<RunProgress> progress;  // If there is one, it is shown in place of the activity.
  ProgressClock::time_point start = ProgressClock::now();
};

CurrentWork& current_work() {
  static CurrentWork work;
  return work;
}

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string current_work_text() {
  CurrentWork& work = current_work();
  const std::scoped_lock lock(work.mutex);
  const double seconds = std::chrono::duration<double>(ProgressClock::now() - work.start).count();
  return work.progress ? progress_text(*work.progress, seconds)
                       : fmt::format("{}, for {}", work.activity, duration_text(seconds));
}

void paint_progress(const std::stop_token& stop) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const auto start = ProgressClock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never_notified;
  for (ProgressClock::duration pause = on_terminal ? 500ms : 5s;;) {
    if (never_notified.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) return;
    if (on_terminal) {
      show_status(current_work_text());
      pause = 200ms;
    } else {
      print_message(current_work_text());
      // Plain lines grow rarer as the work goes on, so that a night's log stays short.
      pause = std::clamp<ProgressClock::duration>((ProgressClock::now() - start) / 4, 5s, 30min);
    }
  }
}

}  // namespace

ProgressLine::ProgressLine() {
  show_activity("working");
  painter_ = std::jthread(paint_progress);
}

ProgressLine::~ProgressLine() {
  painter_ = {};
  erase_status();
}

void show_activity(std::string activity) {
  CurrentWork& work = current_work();
  const std::scoped_lock lock(work.mutex);
  work.activity = std::move(activity);
  work.progress.reset();
  work.start = ProgressClock::now();
}

void show_progress(const RunProgress& progress) {
  CurrentWork& work = current_work();
  const std::scoped_lock lock(work.mutex);
  if (!work.progress || work.progress->stage != progress.stage) work.start = ProgressClock::now();
  work.progress = progress;
}

std::string progress_text(const RunProgress& progress, double seconds) {
  const std::string so_far = duration_text(seconds);
  if (progress.stage == RunProgress::Stage::summarising) return "summarising, for " + so_far;
  const bool refits = progress.stage == RunProgress::Stage::refitting;
  std::string line =
      refits ? fmt::format("refitting model {} of {}, for {}", progress.done + 1, progress.total, so_far)
             : fmt::format("{} of {} runs in {}", progress.done, progress.total, so_far);
  if (progress.done == 0) return line;
  const double rate = progress.done / seconds;
  if (!refits && rate >= 1) line += fmt::format(", {:.{}f} a second", rate, rate < 10 ? 1 : 0);
  return line + fmt::format(", about {} left", duration_text((progress.total - progress.done) / rate));
}

}  // namespace moviola

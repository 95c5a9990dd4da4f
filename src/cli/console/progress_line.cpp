#include "cli/console/progress_line.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <utility>

namespace moviola {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

std::string progress_text(const RunProgress& progress, double seconds) {
  if (progress.stage == RunProgress::Stage::summarising) return "summarising, for " + duration_text(seconds);
  const double rate = progress.done / seconds;
  std::string line = progress.stage == RunProgress::Stage::refitting
                         ? fmt::format("refitting model {} of {}, for {}", progress.done + 1, progress.total,
                                       duration_text(seconds))
                         : fmt::format("{} of {} runs", progress.done, progress.total);
  if (progress.done == 0) return line;
  if (progress.stage == RunProgress::Stage::training)
    line += fmt::format(", {:.{}f} a second", rate, rate < 10 ? 2 : 0);
  return line + fmt::format(", about {} left", duration_text((progress.total - progress.done) / rate));
}

}  // namespace

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::update(const RunProgress& progress) {
  const auto now = Clock::now();
  if (std::exchange(stage_, progress.stage) != progress.stage) start_ = last_shown_ = now;
  // Plain lines grow rarer as a sweep goes on, so that a night's log stays short.
  const auto pause = on_terminal_
                         ? Clock::duration(std::chrono::milliseconds(200))
                         : std::max<Clock::duration>(std::chrono::seconds(5), (last_shown_ - start_) / 4);
  if (now - last_shown_ < pause) return;
  last_shown_ = now;
  const std::string line = progress_text(progress, std::chrono::duration<double>(now - start_).count());
  if (on_terminal_) {
    fmt::print(stderr, "\r{}\x1b[K", line);
    line_shown_ = true;
  } else {
    spdlog::info("{}", line);
  }
}

void ProgressLine::clear() {
  if (std::exchange(line_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace moviola

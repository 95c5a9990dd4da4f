#include "run/execute/progress.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

namespace moviola {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

Progress::Progress(std::size_t total) : total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::update(std::size_t done) {
  const auto now = Clock::now();
  // Plain lines grow rarer as a sweep goes on, so that a night's log stays short.
  const auto pause = on_terminal_
                         ? Clock::duration(std::chrono::milliseconds(200))
                         : std::max<Clock::duration>(std::chrono::seconds(5), (last_shown_ - start_) / 4);
  if (now - last_shown_ < pause) return;
  last_shown_ = now;
  const double rate = done / std::chrono::duration<double>(now - start_).count();
  std::string line = fmt::format("{} of {} runs", done, total_);
  if (done > 0) {
    line += fmt::format(", {:.{}f} a second, about {} left", rate, rate < 10 ? 2 : 0,
                        duration_text((total_ - done) / rate));
  }
  if (on_terminal_) {
    fmt::print(stderr, "\r{}\x1b[K", line);
    line_shown_ = true;
  } else {
    spdlog::info("{}", line);
  }
}

void Progress::clear() {
  if (std::exchange(line_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace moviola

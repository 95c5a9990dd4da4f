#include "cli/console/terminal.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <utility>

namespace moviola {
namespace {

/// The lock is held while a write waits, so that no status is drawn over a pager.
struct StatusLine {
  void erase() {
    if (std::exchange(shown, false)) std::fputs("\r\x1b[K", stderr);
  }

  std::mutex mutex;
  bool shown = false;
  std::chrono::steady_clock::time_point quiet_until;
};
constinit StatusLine status_line;

/// What goes into a pipe may come out on the same screen a moment later.
bool may_reach_screen(std::FILE* stream) {
  struct stat file {};
  return isatty(fileno(stream)) != 0 || (fstat(fileno(stream), &file) == 0 && S_ISFIFO(file.st_mode));
}

/// A failure shows in the stream's error flag, which is checked once, at the end.
void write_bytes(std::string_view bytes, std::FILE* stream) {
  const std::scoped_lock lock(status_line.mutex);
  const bool shares_screen = may_reach_screen(stream);
  if (shares_screen) status_line.erase();
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  if (shares_screen)
    status_line.quiet_until = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
}

class EscapingSink : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    print_message({message.payload.data(), message.payload.size()});
  }
  void flush_() override {}
};

}  // namespace

std::string escape_controls(std::string_view text, std::string_view kept) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    const std::string_view character = text.substr(0, length > 0 ? length : 1);
    if (length > 0 &&
        (utf8proc_category(code) != UTF8PROC_CATEGORY_CC || kept.find(character) != std::string_view::npos)) {
      escaped += character;
    } else {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(character.back()));
    }
    text.remove_prefix(character.size());
  }
  return escaped;
}

void print_text(std::string_view text) { write_bytes(escape_controls(text), stdout); }

void print_line(std::string_view text) { write_bytes(escape_controls(text, "") + '\n', stdout); }

void print_data(std::string_view bytes) {
  isatty(STDOUT_FILENO) != 0 ? print_text(bytes) : write_bytes(bytes, stdout);
}

void print_message(std::string_view text) { write_bytes(escape_controls(text) + '\n', stderr); }

void show_status(std::string_view line) {
  const std::scoped_lock lock(status_line.mutex);
  if (std::chrono::steady_clock::now() < status_line.quiet_until) return;
  std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
  status_line.shown = true;
}

void erase_status() {
  const std::scoped_lock lock(status_line.mutex);
  status_line.erase();
}

void log_to_standard_error() {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("runner", std::make_shared<EscapingSink>()));
}

}  // namespace moviola

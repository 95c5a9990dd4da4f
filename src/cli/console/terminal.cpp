#include "cli/console/terminal.hpp"

#include <fmt/format.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>
#include <utf8proc.h>

#include <cstdio>
#include <mutex>

namespace moviola {
namespace {

/// A failure shows in the stream's error flag, which is checked once, at the end.
void write_bytes(std::string_view bytes, std::FILE* stream) {
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
}

class EscapingSink : public spdlog::sinks::base_sink<std::mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    write_bytes(escape_controls({message.payload.data(), message.payload.size()}) + '\n', stderr);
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

void log_to_standard_error() {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("runner", std::make_shared<EscapingSink>()));
}

}  // namespace moviola

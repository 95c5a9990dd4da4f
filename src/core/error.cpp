#include "core/error.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace moviola {
namespace {

std::string_view source_line(std::string_view text, int line) {
  for (; line > 1; --line) {
    const auto end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string with_location(const Location& location, const std::string& message) {
  if (!location.source) return message;
  const std::string_view line = source_line(location.source->text, location.line);
  const std::size_t indent = display_width(line.substr(0, std::max(location.column, 1) - 1));
  return fmt::format("{}:{}:{}: {}\n{}\n{:>{}}", location.source->name, location.line, location.column,
                     message, line, '^', indent + 1);
}

}  // namespace

InputError::InputError(const Location& location, const std::string& message)
    : std::runtime_error(with_location(location, message)) {}

}  // namespace moviola

#include "run/checks/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/fetch/files.hpp"

namespace moviola {
namespace {

constexpr double kAgreementTolerance = 1e-6;

/// Takes the text up to the next comma or line end. Both files quote alike, so quotes need no parsing.
std::string_view take_field(std::string_view& text, std::size_t& line) {
  const std::size_t end = std::min(text.find_first_of(",\n"), text.size());
  const std::string_view field = text.substr(0, end);
  if (end < text.size() && text[end] == '\n') ++line;
  text.remove_prefix(std::min(end + 1, text.size()));
  return field;
}

}  // namespace

Agreement compare_results(const std::filesystem::path& then, const std::filesystem::path& now) {
  bool identical = true;
  for (const char* name : {"summary.csv", "runs.csv"}) {
    const std::string old_text = read_file(then / name);
    const std::string new_text = read_file(now / name);
    if (old_text == new_text) continue;
    identical = false;
    std::string_view old_rest = old_text;
    std::string_view new_rest = new_text;
    for (std::size_t old_line = 1, new_line = 1; !old_rest.empty() || !new_rest.empty();) {
      const std::size_t line = old_line;
      const std::string_view old_field = take_field(old_rest, old_line);
      const std::string_view new_field = take_field(new_rest, new_line);
      const auto old_value = parse_number(old_field);
      const auto new_value = parse_number(new_field);
      const bool close =
          old_value && new_value &&
          std::abs(*old_value - *new_value) <= kAgreementTolerance * std::abs(*old_value) + 1e-12;
      if (close || old_field == new_field) continue;
      return {
          false,
          fmt::format("The results differ: line {} of {} had '{}' and now has '{}'. The new ones are in {}.",
                      line, name, old_field, new_field, now.string())};
    }
  }
  return {true, identical ? "The results agree, byte for byte." : "The results agree to six digits."};
}

}  // namespace moviola

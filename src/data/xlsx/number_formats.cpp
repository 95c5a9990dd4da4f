#include "data/xlsx/number_formats.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "data/values/dates.hpp"

namespace moviola {
namespace {

/// The letters of a format's first section, without quoted text, escaped characters, colours and locales.
std::string format_letters(std::string_view code) {
  std::string letters;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const bool elapsed = code[at] == '[' && at + 1 < code.size() &&
                         code.find_first_not_of("hHmMsS", at + 1) == code.find_first_of(']', at + 1);
    if (code[at] == '"' || (code[at] == '[' && !elapsed)) {
      at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else {
      letters += static_cast<char>(std::tolower(static_cast<unsigned char>(code[at])));
    }
  }
  return letters;
}

}  // namespace

NumberFormat built_in_format(int id) {
  if (id == 18 || id == 20 || id == 32 || id == 34 || id == 55) return NumberFormat::hours_minutes;
  if (id == 19 || id == 21 || id == 33 || id == 35 || id == 56 || (id >= 45 && id <= 47))
    return NumberFormat::duration;
  const bool date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return date ? NumberFormat::date : NumberFormat::number;
}

NumberFormat custom_format(std::string_view code) {
  constexpr std::size_t kLongestCode = 255;
  const std::string letters = format_letters(code.substr(0, kLongestCode));
  const auto has = [&](std::string_view wanted) {
    return letters.find_first_of(wanted) != std::string::npos;
  };
  if (letters.find("general") != std::string::npos || letters.find("standard") != std::string::npos) {
    return NumberFormat::number;
  }
  if (has("yd")) return NumberFormat::date;
  if (has("s")) return NumberFormat::duration;
  if (has("h")) return NumberFormat::hours_minutes;
  return has("m") && !has("0#") ? NumberFormat::date : NumberFormat::number;
}

std::optional<std::string> shown_date_or_time(double days, NumberFormat format, bool from_1904) {
  constexpr double kLastDay = 2'950'000;  // In the year 9976.
  if (days < 0 || days > kLastDay) return std::nullopt;
  if (format == NumberFormat::date) {
    // Excel counts a 29 February 1900 that never was.
    return format_date(days - kSerialOf1970 + (from_1904 ? 1462 : days < 61 ? 1 : 0));
  }
  const long milliseconds = std::lround(days * kSecondsPerDay * 1000);
  const long minutes = milliseconds / 60'000;
  const long rest = milliseconds % 60'000;
  std::string text = fmt::format("{}:{:02}", minutes / 60, minutes % 60);
  if (format == NumberFormat::duration || rest != 0) text += fmt::format(":{:02}", rest / 1000);
  if (rest % 1000 != 0) text += fmt::format(".{:03}", rest % 1000);
  return text;
}

}  // namespace moviola

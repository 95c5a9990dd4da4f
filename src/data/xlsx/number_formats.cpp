#include "data/xlsx/number_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "data/values/dates.hpp"
#include "data/values/written_numbers.hpp"

namespace moviola {
namespace {

constexpr double kDaysFrom1900To1904 = 1462;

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
  const auto among = [&](std::initializer_list<int> ids) { return std::ranges::find(ids, id) != ids.end(); };
  // 34, 35, 55 and 56 are times in Chinese editions, but dates in Japanese and Korean ones. The size of the
  // value tells which (shown_date_or_time).
  if (among({18, 20, 32, 34, 55, 75})) return {NumberFormat::hours_minutes};
  if (among({19, 21, 33, 35, 45, 47, 56, 76, 78, 80})) return {NumberFormat::duration};
  if (among({46, 79})) return {NumberFormat::duration, true};
  if (among({9, 10, 67, 68})) return {.percent = true};
  const bool date =
      (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
  return {date ? NumberFormat::date : NumberFormat::number};
}

NumberFormat custom_format(std::string_view code) {
  constexpr std::size_t kLongestCode = 255;
  const std::string letters = format_letters(code.substr(0, kLongestCode));
  const auto has = [&](std::string_view wanted) {
    return letters.find_first_of(wanted) != std::string::npos;
  };
  if (letters.find("general") != std::string::npos || letters.find("standard") != std::string::npos) {
    return {};
  }
  if (has("%")) return {.percent = true};
  if (has("yd")) return {NumberFormat::date};
  const bool elapsed = has("[");
  if (has("s") || (elapsed && has("h") != has("m"))) return {NumberFormat::duration, elapsed};
  if (has("h")) return {NumberFormat::hours_minutes, elapsed};
  return {has("m") && !has("0#") ? NumberFormat::date : NumberFormat::number};
}

std::optional<std::string> shown_date_or_time(double days, NumberFormat format, bool from_1904) {
  constexpr double kLastDay = 2'950'000;  // In the year 9976.
  constexpr double kLongestTime = 366;    // More is a date, of which the format shows only a part.
  if (days < 0 || days > kLastDay) return std::nullopt;
  if (format.kind == NumberFormat::date || (!format.elapsed && days > kLongestTime)) {
    // Excel counts a 29 February 1900 that never was.
    return format_date(days - kSerialOf1970 + (from_1904 ? kDaysFrom1900To1904 : days < 61 ? 1 : 0));
  }
  const long milliseconds = std::lround(days * kSecondsPerDay * 1000);
  const long minutes = milliseconds / 60'000;
  const long rest = milliseconds % 60'000;
  std::string text = fmt::format("{}:{:02}", minutes / 60, minutes % 60);
  if (format.kind == NumberFormat::duration || rest != 0) text += fmt::format(":{:02}", rest / 1000);
  if (rest % 1000 != 0) text += fmt::format(".{:03}", rest % 1000);
  return text;
}

std::optional<double> days_of_iso_time(std::string_view text, bool from_1904) {
  double days = 0;
  if (const auto day = parse_iso_date(text.substr(0, text.find('T')))) {
    days = *day + kSerialOf1970;
    days = std::max(days - (from_1904 ? kDaysFrom1900To1904 : days < 61 ? 1 : 0), 0.0);
  }
  text = text.substr(text.find('T') + 1);
  const auto time = scan_run_time(text.substr(0, text.find('Z')));
  if (!time) return std::nullopt;
  return days + (time->has_hours ? 1 : 60) * time->seconds / kSecondsPerDay;
}

}  // namespace moviola

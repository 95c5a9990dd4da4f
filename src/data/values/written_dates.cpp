#include "data/values/written_dates.hpp"

#include <array>
#include <cmath>

#include "data/values/dates.hpp"
#include "data/values/text_cursor.hpp"

namespace moviola {
namespace {

struct DatePart {
  int value = -1;
  std::size_t digits = 0;  ///< None for a month's name.
};

int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 24> kMonths{
      "january",   "february", "march",    "april",    "may",        "june",    "july",      "august",
      "september", "october",  "november", "december", "enero",      "febrero", "marzo",     "abril",
      "mayo",      "junio",    "julio",    "agosto",   "septiembre", "octubre", "noviembre", "diciembre"};
  const auto* found =
      std::ranges::find_if(kMonths, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == kMonths.end() ? -1
                                                   : static_cast<int>((found - kMonths.begin()) % 12) + 1;
}

DatePart take_date_part(TextCursor& cursor) {
  if (const std::string_view digits = cursor.digits(); !digits.empty())
    return {digits_value(digits), digits.size()};
  return {month_named(cursor.take_while([](char letter) { return letter >= 'a' && letter <= 'z'; })), 0};
}

/// The seconds since midnight that end a date; empty if the rest is something else.
std::optional<double> take_time_of_day(TextCursor cursor) {
  if (cursor.rest.empty()) return 0;
  if (!cursor.skip({"t", ", ", " "})) return std::nullopt;
  int hour = digits_value(cursor.digits());
  const int minute = cursor.skip({":"}) ? digits_value(cursor.digits()) : -1;
  const int second = cursor.skip({":"}) ? digits_value(cursor.digits()) : 0;
  if (cursor.skip({"."})) cursor.digits();
  cursor.skip({" "});
  const bool afternoon = cursor.skip({"pm", "p.m.", "p. m."});
  if (afternoon || cursor.skip({"am", "a.m.", "a. m."})) {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (afternoon ? 12 : 0);
  }
  if (cursor.skip({"z", "utc", "+", "-"})) cursor.take_while([](char c) { return is_digit(c) || c == ':'; });
  if (!cursor.rest.empty() || hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 ||
      second > 59) {
    return std::nullopt;
  }
  return 3600 * hour + 60 * minute + second;
}

std::optional<double> date_of_parts(DatePart year, DatePart month, DatePart day, double seconds) {
  if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits < 1 || day.digits > 2) {
    return std::nullopt;
  }
  if (year.digits == 2) year.value += year.value < 50 ? 2000 : 1900;
  const auto days = days_since_1970({year.value, month.value, day.value});
  if (!days) return std::nullopt;
  return *days + seconds / kSecondsPerDay;
}

}  // namespace

std::optional<double> WrittenDate::under(DateOrder order) const {
  if (order == DateOrder::year_first) return year_first;
  return order == DateOrder::month_first ? month_first : day_first;
}

std::optional<WrittenDate> scan_date(std::string_view folded) {
  TextCursor cursor{folded};
  std::array<DatePart, 3> parts;
  bool spaced = false;
  for (DatePart& part : parts) {
    part = take_date_part(cursor);
    if (part.value < 0) return std::nullopt;
    if (&part == &parts.back()) break;
    if (cursor.skip({" de ", ", ", ". ", " "})) {
      spaced = true;
    } else if (!cursor.skip({"-", "/", ".", "年", "月"})) {
      return std::nullopt;
    }
  }
  const bool chinese = cursor.skip({"日"});
  const auto [first, second, third] = parts;
  const bool named = first.digits == 0 || second.digits == 0;
  const auto seconds = take_time_of_day(cursor);
  if (!seconds || (spaced && !named)) return std::nullopt;
  WrittenDate date{date_of_parts(third, second, first, *seconds),
                   date_of_parts(third, first, second, *seconds),
                   date_of_parts(first, second, third, *seconds)};
  if (first.digits == 4 || chinese) {
    date.day_first = date.month_first = date.year_first;
  } else if (named) {
    date.day_first = date.month_first = date.day_first ? date.day_first : date.month_first;
    if (!date.year_first) date.year_first = date.day_first;
  }
  if (!date.day_first && !date.month_first && !date.year_first) return std::nullopt;
  return date;
}

std::optional<double> date_of_number(double number) {
  if (number >= 10'000 && number < 80'000) return number - kSerialOf1970;
  if (number < 1e7 || number >= 1e8 || number != std::floor(number)) return std::nullopt;
  const auto digits = static_cast<int>(number);
  return days_since_1970({digits / 10'000, digits / 100 % 100, digits % 100});
}

}  // namespace moviola

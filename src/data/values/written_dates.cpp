#include "data/values/written_dates.hpp"

#include <array>
#include <cmath>
#include <string>

#include "core/text.hpp"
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
  if (word.size() < 3) return -1;
  const auto* found =
      std::ranges::find_if(kMonths, [&](std::string_view name) { return name.starts_with(word); });
  return found == kMonths.end() ? -1 : static_cast<int>((found - kMonths.begin()) % 12) + 1;
}

DatePart take_date_part(TextCursor& cursor) {
  if (const std::string_view digits = cursor.digits(); !digits.empty())
    return {digits_value(digits), digits.size()};
  return {month_named(cursor.take_while([](char letter) { return letter >= 'a' && letter <= 'z'; })), 0};
}

struct TimeOfDay {
  double seconds = 0;
  std::optional<double> zone;
};

/// Z, UTC, +01, +0100 or +01:00, in days.
std::optional<double> take_zone(TextCursor& cursor) {
  if (cursor.skip({"z", "utc"})) return 0;
  const double sign = cursor.rest.starts_with('-') ? -1 : 1;
  if (!cursor.skip({"+", "-"})) return std::nullopt;
  const std::string_view digits = cursor.digits();
  const std::string_view hours = digits.substr(0, 2);
  const std::string_view minutes = cursor.skip({":"}) ? cursor.digits() : digits.substr(hours.size());
  return sign *
         (3600.0 * std::max(digits_value(hours), 0) +
          60.0 * std::max(digits_value(minutes.substr(0, 2)), 0)) /
         kSecondsPerDay;
}

/// What ends a date; empty if the rest is something else.
std::optional<TimeOfDay> take_time_of_day(TextCursor cursor) {
  if (cursor.rest.empty()) return TimeOfDay();
  if (!cursor.skip({"t", ", ", " "})) return std::nullopt;
  int hour = digits_value(cursor.digits());
  const int minute = cursor.skip({":"}) ? digits_value(cursor.digits()) : -1;
  const int second = cursor.skip({":"}) ? digits_value(cursor.digits()) : 0;
  const double fraction =
      cursor.skip({"."}) ? parse_number("0." + std::string(cursor.digits())).value_or(0) : 0;
  cursor.skip({" "});
  const bool afternoon = cursor.skip({"pm", "p.m.", "p. m."});
  if (afternoon || cursor.skip({"am", "a.m.", "a. m."})) {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (afternoon ? 12 : 0);
  }
  const auto zone = take_zone(cursor);
  if (!cursor.rest.empty() || hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 ||
      second > 59) {
    return std::nullopt;
  }
  return TimeOfDay{3600.0 * hour + 60 * minute + second + fraction, zone};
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

/// Four digits that could be a year of anyone's records, unlike most codes; otherwise -1.
int take_period_year(TextCursor& cursor) {
  const std::string_view digits = cursor.digits();
  const int year = digits_value(digits);
  return digits.size() == 4 && year >= 1500 && year < 2200 ? year : -1;
}

/// The first month of Q1 (T1 in Spanish), 1Q, 第1季度, M01, 01, 1月 or Jan; below 1 if it is none of these.
int take_period_month(TextCursor& cursor) {
  TextCursor named = cursor;
  if (const DatePart part = take_date_part(named); part.digits == 0 && part.value > 0) {
    cursor = named;
    return part.value;
  }
  bool quarter = cursor.skip({"qtr", "q", "t", "第"});
  if (!quarter) cursor.skip({"m"});
  const std::string_view digits = cursor.digits();
  quarter = cursor.skip({"q", "t", "季度"}) || quarter;
  if (!quarter) cursor.skip({"月"});
  if (digits.size() > 2) return -1;
  return quarter ? 3 * digits_value(digits) - 2 : digits_value(digits);
}

/// The Monday of an ISO 8601 week. The first week has 4 January, and each is in the year of its Thursday.
std::optional<double> week_start(int year, int week) {
  const auto fourth = days_since_1970({year, 1, 4});
  if (!fourth || week < 1 || week > 53) return std::nullopt;
  const double monday = *fourth - weekday_of(*fourth) + 7 * (week - 1);
  return calendar_date(monday + 3).year == year ? std::optional(monday) : std::nullopt;
}

std::optional<WrittenDate> scan_period(std::string_view folded) {
  const auto skip_gap = [](TextCursor& at) {
    return at.skip({" de ", ", ", ". ", " ", "-", "/", "年", "_"});
  };
  TextCursor cursor{folded};
  const int year = take_period_year(cursor);
  std::optional<double> start;
  bool season = false;
  if (year > 0) {
    if (cursor.rest.starts_with(":q")) cursor.skip({":"});
    skip_gap(cursor);
    season = cursor.rest.size() == 2 && digits_value(cursor.rest) == (year + 1) % 100;
    start = cursor.skip({"w"}) ? week_start(year, digits_value(cursor.digits()))
                               : days_since_1970({year, take_period_month(cursor), 1});
  } else {
    cursor = {folded};
    const int month = take_period_month(cursor);
    skip_gap(cursor);
    start = days_since_1970({take_period_year(cursor), month, 1});
  }
  if (!start || !cursor.rest.empty()) return std::nullopt;
  return WrittenDate{start, start, start, season || folded.ends_with("m2") || folded.ends_with("m3")};
}

}  // namespace

std::optional<double> WrittenDate::under(DateOrder order) const {
  if (order == DateOrder::year_first) return year_first;
  return order == DateOrder::month_first ? month_first : day_first;
}

std::optional<WrittenDate> scan_date(std::string_view folded) {
  if (const auto period = scan_period(folded)) return period;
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
  const auto time = take_time_of_day(cursor);
  if (!time || (spaced && !named)) return std::nullopt;
  WrittenDate date{date_of_parts(third, second, first, time->seconds),
                   date_of_parts(third, first, second, time->seconds),
                   date_of_parts(first, second, third, time->seconds)};
  date.zone = time->zone;
  if (first.digits == 4 || chinese) {
    date.day_first = date.month_first = date.year_first;
  } else if (named) {
    date.day_first = date.month_first = date.day_first ? date.day_first : date.month_first;
    if (!date.year_first) date.year_first = date.day_first;
  }
  if (!date.day_first && !date.month_first && !date.year_first) return std::nullopt;
  return date;
}

std::optional<int> scan_part_of_year(std::string_view folded) {
  if (folded.size() == 2 && folded[0] == 'q' && folded[1] >= '1' && folded[1] <= '4') return folded[1] - '0';
  if (folded.ends_with('.')) folded.remove_suffix(1);
  const int month = month_named(folded);
  return month > 0 ? std::optional(month) : std::nullopt;
}

std::optional<double> scan_short_month(std::string_view folded) {
  TextCursor cursor{folded};
  const DatePart month = take_date_part(cursor);
  if (month.digits > 0 || month.value < 1 || !cursor.skip({".-", ". ", "-", " ", "/"})) return std::nullopt;
  const DatePart year = take_date_part(cursor);
  return year.digits == 2 && cursor.rest.empty() ? date_of_parts(year, month, {1, 1}, 0) : std::nullopt;
}

std::optional<double> date_of_number(double number) {
  if (number >= 10'000 && number < 80'000) return number - kSerialOf1970;
  if (number < 1e7 || number >= 1e8 || number != std::floor(number)) return std::nullopt;
  const auto digits = static_cast<int>(number);
  return days_since_1970({digits / 10'000, digits / 100 % 100, digits % 100});
}

}  // namespace moviola

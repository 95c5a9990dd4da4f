#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace moviola {

// A date is a number of days since 1970-01-01. A time of day is its fraction.

struct CalendarDate {
  int year = 1970;
  int month = 1;
  int day = 1;
};

/// Empty if there is no such day in the years 1 to 9999.
std::optional<double> days_since_1970(CalendarDate date);
CalendarDate calendar_date(double days);
/// 0 for Monday to 6 for Sunday.
int weekday_of(double days);

/// Exactly YYYY-MM-DD.
std::optional<double> parse_iso_date(std::string_view text);
/// YYYY-MM-DD, followed by HH:MM:SS unless it is midnight.
std::string format_date(double days);

inline constexpr double kSecondsPerDay = 86400;
inline constexpr double kSerialOf1970 = 25'569;  ///< 1970-01-01 as spreadsheets number it.

}  // namespace moviola

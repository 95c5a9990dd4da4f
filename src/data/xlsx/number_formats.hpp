#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace moviola {

/// How a workbook shows a number. Dates and times are numbers of days that only their format tells apart.
struct NumberFormat {
  enum Kind : std::uint8_t { number, date, duration, hours_minutes };
  Kind kind = number;
  bool elapsed = false;  ///< The hours or minutes run on past a day, as in [h]:mm.
  bool percent = false;
};

/// ECMA-376 part 1, section 18.8.30, with the formats of the East Asian and Thai editions.
NumberFormat built_in_format(int id);
/// From a code such as `dd/mm/yyyy` or `[h]:mm:ss` (section 18.8.31).
NumberFormat custom_format(std::string_view code);

/// A date or time as it would be typed, so that it is read as in a text file: a run time typed as 3:45, which
/// a spreadsheet stores as 3 hours and 45 minutes, is 3:45 again. Empty if the number is out of range.
std::optional<std::string> shown_date_or_time(double days, NumberFormat format, bool from_1904);

/// The number of days that a workbook would store for an ISO 8601 time, or date and time.
std::optional<double> days_of_iso_time(std::string_view text, bool from_1904);

}  // namespace moviola

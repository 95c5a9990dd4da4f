#pragma once

#include <optional>
#include <string_view>

#include "data/read/reading.hpp"

namespace moviola {

/// What a date means under each order. It is the same under all when the spelling leaves no doubt.
struct WrittenDate {
  std::optional<double> day_first;
  std::optional<double> month_first;
  std::optional<double> year_first;
  bool doubtful = false;       ///< It may be no date: 2010/11 is also a season, and 1960m2 an area.
  std::optional<double> zone;  ///< How far the time is ahead of UTC, in days, if it says.

  [[nodiscard]] std::optional<double> under(DateOrder order) const;
};

/// 2024-01-31, 31/01/24, 1/31/2024, 31 Jan 2024, 31 de enero de 2024 or 2024年1月31日, folded (fold_name),
/// with or without a time of day. Two-digit years are 1950 to 2049. A month, quarter or week (2024-01,
/// Jan 2024, 2024 Q1, 2024-W05) is its first day.
std::optional<WrittenDate> scan_date(std::string_view folded);

/// 1 to 12 for the name of a month, and 1 to 4 for q1 to q4, folded.
std::optional<int> scan_part_of_year(std::string_view folded);

/// The first day of a month such as jan-19 or ene 19, folded.
std::optional<double> scan_short_month(std::string_view folded);

/// 20240131, or a spreadsheet's serial number such as 45322 for the years 1927 to 2119.
std::optional<double> date_of_number(double number);

}  // namespace moviola

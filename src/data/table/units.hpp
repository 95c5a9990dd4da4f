#pragma once

#include <string_view>

#include "data/table/table.hpp"

namespace moviola {

// The values of Column::unit that no file spells out. Saved models hold them.
inline constexpr std::string_view kFractionUnit = "percent format";  ///< A workbook shows 0.12 as 12%.
inline constexpr std::string_view kMinutesUnit = "m:ss";
/// Times of an hour or more with no seconds, which is also what a spreadsheet makes of m:ss.
inline constexpr std::string_view kWholeMinutesUnit = "h:mm:00";

/// Brings a column to the `unit` that it has `elsewhere`, or gives it a fault. Bare numbers suit any unit.
void match_unit(Column& column, std::string_view unit, const RowOrigins& origins, std::string_view elsewhere);

}  // namespace moviola

#include "data/table/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace moviola {

void match_unit(Column& column, std::string_view unit, const RowOrigins& origins,
                std::string_view elsewhere) {
  if (unit.empty() || column.unit.empty() || column.unit == unit || !column.fault.empty()) return;
  const auto is_percentage = [](std::string_view each) { return each == "%" || each == kFractionUnit; };
  if (is_percentage(unit) && is_percentage(column.unit)) {
    // Through text, so that 0.07 becomes the very number that 7 is.
    for (double& value : column.values) {
      value =
          parse_number(fmt::format("{:.15g}", unit == "%" ? value * 100 : value / 100)).value_or(kMissing);
    }
    column.unit = unit;
    return;
  }
  const auto first = std::ranges::find_if(column.values, [](double value) { return !std::isnan(value); });
  if (first == column.values.end()) return;
  column.fault =
      fmt::format("{}: column '{}' is in '{}', but in '{}' {}; write them all in one way",
                  origins.place(first - column.values.begin()), column.name, column.unit, unit, elsewhere);
}

}  // namespace moviola

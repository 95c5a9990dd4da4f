#include "cli/init/numeric_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <regex>

#include "core/text.hpp"
#include "data/values/dates.hpp"

namespace moviola {
namespace {

constexpr int kFirstYear = 1500;
constexpr int kLastYear = 2200;

/// The name must say so too: a pupil's number may be 20230115.
bool holds(const Column& column, const std::regex& name, const std::function<bool(int)>& is_valid) {
  constexpr std::size_t kLongestName = 40;
  const auto is_fit = [&](double value) {
    return std::isnan(value) ||
           (value == std::floor(value) && std::abs(value) < 1e9 && is_valid(static_cast<int>(value)));
  };
  return column.kind == ColumnKind::number && column.fault.empty() && column.name.size() <= kLongestName &&
         std::regex_match(fold_name(column.name), name) &&
         2 * column.missing_count() < column.values.size() && std::ranges::all_of(column.values, is_fit);
}

bool is_year(int year) { return year >= kFirstYear && year <= kLastYear; }

bool holds_packed(const Column& column, bool with_day) {
  static const std::regex name(
      ".*(date|day|week|month|period|time|yyyy|ymd|fecha|mes|日期|年月|月份).*|ym|dt|ds");
  return !names_a_birthday(column) && holds(column, name, [&](int value) {
    const int month = with_day ? value / 100 : value;
    return is_year(month / 100) && days_since_1970({month / 100, month % 100, with_day ? value % 100 : 1});
  });
}

const Column* first_that(const Table& table, const std::string& target,
                         const std::function<bool(const Column&)>& is_it) {
  const auto found = std::ranges::find_if(
      table.columns(), [&](const Column& column) { return is_it(column) && &column != table.find(target); });
  return found == table.columns().end() ? nullptr : &*found;
}

std::string in_formula(const Column& column) {
  static const std::regex plain("[A-Za-z_]+");
  return std::regex_match(column.name, plain) ? column.name : "`" + column.name + "`";
}

}  // namespace

bool names_a_birthday(const Column& column) {
  const std::string name = fold_name(column.name);
  const auto is_in_name = [&](const char* word) { return name.find(word) != std::string::npos; };
  return name == "dob" || std::ranges::any_of(std::array{"birth", "born", "nacimiento", "出生"}, is_in_name);
}

bool holds_years(const Column& column) {
  static const std::regex name("year|yr|season|año|temporada|年|年份");
  return holds(column, name, is_year);
}

const Column* packed_dates(const Table& table, const std::string& target) {
  return first_that(table, target, [](const Column& column) { return holds_packed(column, true); });
}

std::optional<CountedTime> counted_time(const Table& table, const std::string& target) {
  const auto counted = [&](std::string name, std::string formula, int season,
                           std::vector<std::string> sources) {
    while (table.find(name) != nullptr) name += '_';
    return CountedTime{std::move(name), std::move(formula), season, std::move(sources)};
  };
  if (const Column* packed =
          first_that(table, target, [](const Column& column) { return holds_packed(column, false); })) {
    return counted("months", fmt::format("floor({0} / 100) * 12 + mod({0}, 100)", in_formula(*packed)), 12,
                   {packed->name});
  }
  const Column* year = first_that(table, target, holds_years);
  if (year == nullptr) return std::nullopt;
  struct Part {
    const char* count;
    std::regex name;
    int season;
  };
  static const std::vector<Part> parts{{"months", std::regex("month|mes|月|月份"), 12},
                                       {"quarters", std::regex("quarter|qtr|trimestre|季度"), 4}};
  for (const Part& part : parts) {
    const auto is_part = [&](const Column& column) {
      return holds(column, part.name, [&](int value) { return value >= 1 && value <= part.season; });
    };
    if (const Column* found = first_that(table, target, is_part)) {
      return counted(part.count,
                     fmt::format("{} * {} + {}", in_formula(*year), part.season, in_formula(*found)),
                     part.season, {year->name, found->name});
    }
  }
  return std::nullopt;
}

}  // namespace moviola

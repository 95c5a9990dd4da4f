#include "data/shape/row_filter.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/text.hpp"
#include "data/shape/value_map.hpp"
#include "data/values/written_dates.hpp"
#include "data/values/written_numbers.hpp"

namespace moviola {
namespace {

RowCondition read_condition(const Name& column, const Node& value) {
  if (value.is_map()) {
    return Parameters::read(value, "where", [&](Parameters& keys) {
      RowCondition condition{column,
                             {},
                             keys.optional_name("above", ""),
                             keys.optional_name("below", ""),
                             keys.optional_name("at_least", ""),
                             keys.optional_name("at_most", ""),
                             keys.flag("present", true, "")};
      keys.require(condition.present || value.entries().size() == 1, "present",
                   "a missing value has no bounds");
      return condition;
    });
  }
  RowCondition condition{column};
  for (const Node& item : value.is_list() ? value.items() : std::vector<Node>{value}) {
    if (item.is_scalar()) condition.one_of.push_back({item.text(), item.location()});
  }
  if (condition.one_of.size() != std::max<std::size_t>(value.items().size(), 1)) {
    throw InputError(column.location,
                     "a condition is a value, a list of values, or a mapping of above, below, "
                     "at_least, at_most and present");
  }
  return condition;
}

void keep_listed(const Column& column, const std::vector<Name>& values, bool check,
                 std::vector<std::size_t>& rows) {
  const bool text = column.kind == ColumnKind::text;
  // `AA` means that level alone where `Aa` is another, and so does the code `1.10` beside `1.1`; a value that
  // is spelt like none means all that are like it.
  const std::set<std::string> levels(column.levels.begin(), column.levels.end());
  std::set<std::string> present;
  for (const std::string& level : column.levels) present.insert(value_key(level));
  std::set<std::string> exact;
  std::set<std::string> wanted;
  for (const Name& value : values) {
    if ((column.twins_allowed || parse_number(value.text)) && levels.contains(value.text)) {
      exact.insert(value.text);
      continue;
    }
    const auto key =
        wanted.insert(text ? value_key(value.text) : value_key(comparable_value(column, value))).first;
    if (check && text && !present.contains(*key)) {
      throw InputError(value.location,
                       unknown_name(fmt::format("'{}' value", column.name), value.text, column.levels));
    }
  }
  std::map<double, bool> verdicts;  // Spares making a key for every row.
  std::erase_if(rows, [&](std::size_t row) {
    const auto [verdict, added] = verdicts.try_emplace(column.values[row]);
    if (added)
      verdict->second = (text && exact.contains(column.text(row))) ||
                        wanted.contains(text ? value_key(column.text(row)) : value_key(column.values[row]));
    return !verdict->second;
  });
}

}  // namespace

double comparable_value(const Column& column, const Name& value) {
  if (column.kind == ColumnKind::text) {
    throw InputError(value.location, fmt::format("column '{}' is text, so it has no bounds", column.name));
  }
  if (column.kind == ColumnKind::date) {
    const auto date = scan_date(fold_name(value.text));
    if (date && date->day_first && date->day_first == date->month_first) return *date->day_first;
    throw InputError(value.location,
                     fmt::format("column '{}' holds dates: write one as YYYY-MM-DD", column.name));
  }
  if (const auto number = parse_number(value.text)) return *number;
  if (const auto time = scan_run_time(fold_name(value.text))) return time->seconds;
  throw InputError(value.location,
                   fmt::format("column '{}' holds numbers, and '{}' is not one", column.name, value.text));
}

std::vector<RowCondition> read_conditions(const Node& mapping) {
  if (!mapping.is_map())
    throw InputError(mapping.location(), "conditions must be a mapping, as in {age: {at_least: 18}}");
  std::vector<RowCondition> conditions;
  for (const auto& [column, value] : mapping.entries()) conditions.push_back(read_condition(column, value));
  return conditions;
}

std::vector<std::size_t> matching_rows(const Table& table, const std::vector<RowCondition>& conditions,
                                       bool check_values) {
  std::vector<std::size_t> rows(table.row_count());
  std::iota(rows.begin(), rows.end(), 0);
  for (const RowCondition& condition : conditions) {
    const Column& column = table.use(condition.column);
    std::erase_if(rows, [&](std::size_t row) { return std::isnan(column.values[row]) == condition.present; });
    if (column.missing_count() == column.values.size()) continue;  // Its kind is unknown.
    const auto keep = [&](const std::optional<Name>& bound, auto holds) {
      if (!bound) return;
      const double limit = comparable_value(column, *bound);
      std::erase_if(rows, [&](std::size_t row) { return !holds(column.values[row], limit); });
    };
    keep(condition.above, std::greater());
    keep(condition.below, std::less());
    keep(condition.at_least, std::greater_equal());
    keep(condition.at_most, std::less_equal());
    if (!condition.one_of.empty()) keep_listed(column, condition.one_of, check_values, rows);
  }
  return rows;
}

}  // namespace moviola

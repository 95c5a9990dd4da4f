#include "evaluation/subgroups.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace moviola {
namespace {

constexpr std::size_t kMaxSubgroups = 100;

}  // namespace

Subgroups::Subgroups(const Problem& problem, const std::vector<Name>& columns)
    : of_row(problem.table().row_count()) {
  std::vector<const Column*> used;
  used.reserve(columns.size());
  for (const Name& name : columns) used.push_back(&problem.table().use(name));
  // Numbers sort as numbers, and blanks come last.
  using Value = std::pair<double, std::string>;
  std::map<std::vector<Value>, Rows> members;
  for (std::uint32_t row = 0; row < of_row.size(); ++row) {
    if (!problem.takes_part(row)) continue;
    std::vector<Value> key;
    key.reserve(used.size());
    for (const Column* column : used) {
      const double value = column->values[row];
      key.emplace_back(std::isnan(value)                  ? HUGE_VAL
                       : column->kind == ColumnKind::text ? 0
                                                          : value,
                       column->text(row));
    }
    members[key].push_back(row);
    if (members.size() > kMaxSubgroups) {
      throw InputError(
          columns.front().location,
          fmt::format("'by' is past the limit of {} subgroups; `derive` can cut a number into a few bands",
                      kMaxSubgroups));
    }
  }
  for (const auto& [key, rows] : members) {
    for (const auto row : rows) of_row[row] = values.size();
    std::vector<std::string>& texts = values.emplace_back();
    for (const Value& value : key) texts.push_back(value.second);
  }
}

}  // namespace moviola

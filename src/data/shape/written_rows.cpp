#include "data/shape/written_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "data/shape/row_filter.hpp"

namespace moviola {

Table table_of_rows(const std::vector<Node>& rows, const Table& like) {
  std::map<std::size_t, Column> by_position;
  const auto& source = rows.front().location().source;
  RowOrigins origins{{source ? source->name : "the spec"}};
  for (const Node& row : rows) {
    if (row.entries().empty()) throw InputError(row.location(), "a row is a mapping, as in {year: 2008}");
    for (const auto& [name, value] : row.entries()) {
      const Column& model = like.use(name);
      Column& column =
          by_position.try_emplace(like.position(name), Column{model.name, model.kind}).first->second;
      column.values.resize(rows.size(), kMissing);
      if (value.is_null()) continue;
      if (!value.is_scalar()) throw InputError(value.location(), "a row has one value for each column");
      double& field = column.values[origins.rows.size()];
      if (column.kind != ColumnKind::text) {
        field = comparable_value(model, {value.text(), value.location()});
        continue;
      }
      if (std::ranges::count(model.levels, value.text()) == 0) {
        throw InputError(value.location(),
                         unknown_name(fmt::format("'{}' value", model.name), value.text(), model.levels));
      }
      field = static_cast<double>(std::ranges::find(column.levels, value.text()) - column.levels.begin());
      if (field == static_cast<double>(column.levels.size())) column.levels.push_back(value.text());
    }
    origins.rows.push_back({0, static_cast<std::uint32_t>(row.location().line)});
  }
  std::vector<Column> columns;
  columns.reserve(by_position.size());
  for (auto& [position, column] : by_position) columns.push_back(std::move(column));
  return {std::move(columns), std::move(origins)};
}

}  // namespace moviola

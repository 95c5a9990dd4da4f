#include "data/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/values/dates.hpp"
#include "data/values/field_text.hpp"

namespace moviola {

std::string_view kind_name(ColumnKind kind) {
  return kind == ColumnKind::number ? "number" : kind == ColumnKind::date ? "date" : "text";
}

std::string Column::text(std::size_t row) const {
  const double value = values[row];
  if (std::isnan(value)) return "";
  if (kind == ColumnKind::text) return levels[static_cast<std::size_t>(value)];
  return kind == ColumnKind::date ? format_date(value) : format_number(value);
}

std::size_t Column::missing_count() const {
  return std::ranges::count_if(values, [](double value) { return std::isnan(value); });
}

std::string RowOrigins::place(std::size_t row) const {
  return fmt::format("{}:{}", files[rows[row].file], rows[row].line);
}

Table::Table(std::vector<Column> columns, RowOrigins origins)
    : columns_(std::move(columns)), origins_(std::move(origins)) {
  for (std::size_t at = 0; at < columns_.size(); ++at) positions_.emplace(fold_field(columns_[at].name), at);
}

const Column* Table::find(std::string_view name) const {
  const auto found = positions_.find(fold_field(name));
  return found == positions_.end() ? nullptr : &columns_[found->second];
}

std::size_t Table::position(const Name& name) const {
  if (const Column* column = find(name.text)) return column - columns_.data();
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const Column& column : columns_) names.push_back(column.name);
  throw InputError(name.location, unknown_name("column", name.text, names));
}

const Column& Table::use(const Name& name) const {
  const Column& column = columns_[position(name)];
  if (!column.fault.empty()) throw InputError(column.fault);
  return column;
}

std::string Table::place(std::size_t row) const { return origins_.place(row); }

Table Table::select_rows(std::span<const std::size_t> rows) const {
  std::vector<Column> columns;
  for (const Column& from : columns_) {
    Column& to = columns.emplace_back(Column{
        from.name, from.kind, {}, from.levels, from.ordered, from.fault, from.twins_allowed, from.unit});
    to.values.reserve(rows.size());
    for (const std::size_t row : rows) to.values.push_back(from.values[row]);
  }
  RowOrigins origins{origins_.files, {}};
  origins.rows.reserve(rows.size());
  for (const std::size_t row : rows) origins.rows.push_back(origins_.rows[row]);
  return {std::move(columns), std::move(origins)};
}

void Table::replace(Column column) {
  Column& old = columns_[position({column.name})];
  old = std::move(column);
}

void Table::add(Column column) {
  positions_.emplace(fold_field(column.name), columns_.size());
  columns_.push_back(std::move(column));
}

std::pair<std::vector<Column>, RowOrigins> Table::release() && {
  positions_.clear();
  return {std::move(columns_), std::move(origins_)};
}

}  // namespace moviola

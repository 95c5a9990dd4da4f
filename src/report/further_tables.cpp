#include "report/further_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "report/wording.hpp"

namespace moviola {
namespace {

/// "0.52" and "0.52 [0.4, 0.6]" are figures, and other text is not.
TableEntry entry_of(const std::string& text) {
  const std::size_t end = text.ends_with(']') ? std::min(text.find(" ["), text.size()) : text.size();
  const auto value = parse_number(text.substr(0, end));
  if (!value || text.find_first_not_of("0123456789.,+-e[] ") != std::string::npos) return {.text = text};
  return {
      .text = text.substr(0, end), .interval = text.substr(std::min(end + 1, text.size())), .value = *value};
}

/// Figures that have intervals, rounded alike as the summary's are.
TableColumn with_common_decimals(const TableColumn& column) {
  std::vector<double> values;
  std::vector<Interval> intervals(column.entries.size());
  values.reserve(column.entries.size());
  for (const TableEntry& entry : column.entries) {
    if (const std::size_t comma = entry.interval.find(", "); comma != std::string::npos) {
      const std::string ends = entry.interval.substr(0, entry.interval.size() - 1);
      intervals[values.size()] = {parse_number(ends.substr(1, comma - 1)).value_or(kUndefined),
                                  parse_number(ends.substr(comma + 2)).value_or(kUndefined)};
    }
    values.push_back(entry.value);
  }
  return std::ranges::any_of(intervals, &Interval::known) ? interval_column(column.heading, values, intervals)
                                                          : column;
}

}  // namespace

TextTable horizon_table(const Results& results) {
  constexpr std::size_t kMostCells = 6;
  constexpr std::size_t kMostHorizons = 60;
  TextTable table{
      .columns = {{"steps ahead", true}},
      .key_columns = 1,
      .caption = fmt::format("{} by horizon; summary_by_horizon.csv has every cell, metric and horizon.",
                             results.measures[0].name),
      .title = "By horizon"};
  std::size_t horizons = 0;
  for (const std::size_t cell : listed_in_summary(results, kMostCells)) {
    const auto found = results.by_horizon.find(cell);
    if (found == results.by_horizon.end()) continue;
    const std::vector<double>& values = found->second;
    const int decimals = decimals_for(values);
    TableColumn& column = table.columns.emplace_back(TableColumn{short_cell_name(results, cell), true});
    for (const double value : values)
      column.entries.push_back({.text = rounded(value, decimals), .value = value});
    horizons = std::max(horizons, std::min(values.size(), kMostHorizons));
  }
  for (TableColumn& column : table.columns) column.entries.resize(horizons);
  for (std::size_t row = 0; row < horizons; ++row)
    table.columns[0].entries[row] = {.text = std::to_string(row + 1), .value = row + 1.0};
  return table;
}

std::optional<std::size_t> explained_cell(const Results& results, std::optional<std::size_t> preferred) {
  std::vector<std::size_t> cells;
  for (const auto& [cell, explanation] : results.explanations) {
    if (explanation.importance.empty()) continue;
    if (cell == preferred) return cell;
    cells.push_back(cell);
  }
  if (cells.empty()) return std::nullopt;
  return ranked_among(results, std::move(cells), 1).front();
}

std::string importance_caption(const Results& results, std::size_t cell, std::size_t shown) {
  const std::size_t all = results.explanations.at(cell).importance.size();
  return fmt::format(
      "How much worse {} gets when a feature's values are shuffled among the test rows, with 95% "
      "confidence "
      "intervals.{}",
      results.measures[0].name,
      shown < all
          ? fmt::format(" The first {} of {}; importance.csv has them all.", shown, counted(all, "feature"))
          : "");
}

TextTable importance_table(const Results& results, std::optional<std::size_t> cell) {
  constexpr std::size_t kMostFeatures = 10;
  if (!cell) return {};
  const std::span all(results.explanations.at(*cell).importance);
  TableColumn names{.heading = "feature"};
  std::vector<double> values;
  std::vector<Interval> intervals;
  for (const Importance& importance : all.first(std::min(all.size(), kMostFeatures))) {
    names.entries.push_back({.text = importance.feature});
    values.push_back(importance.value);
    intervals.push_back(importance.interval);
  }
  return {
      .columns = {names, interval_column("importance", values, intervals)},
      .key_columns = 1,
      .caption = importance_caption(results, *cell, values.size()),
      .title = "What matters" + (results.cells.size() > 1 ? " to " + short_cell_name(results, *cell) : "")};
}

TextTable text_table(const ResultTable& table) {
  TextTable made{.key_columns = 1, .caption = table.caption, .title = table.title};
  for (std::size_t at = 0; at < table.headings.size(); ++at) {
    TableColumn& column = made.columns.emplace_back(TableColumn{.heading = table.headings[at]});
    for (const std::vector<std::string>& row : table.rows)
      column.entries.push_back(at < row.size() ? entry_of(row[at]) : TableEntry{});
    column.numeric = at > 0 && std::ranges::all_of(column.entries, [](const TableEntry& entry) {
                       return entry.text.empty() || !std::isnan(entry.value);
                     });
    if (column.numeric) {
      column = with_common_decimals(column);
      if (!table.rows.empty() && !column.filled()) made.columns.pop_back();
      continue;
    }
    for (TableEntry& entry : column.entries) entry = {.text = entry.text + entry.precision()};
    if (at == made.key_columns && at + 1 < table.headings.size()) ++made.key_columns;
  }
  return made;
}

std::vector<TextTable> further_tables(const Results& results) {
  std::vector tables{horizon_table(results), importance_table(results, explained_cell(results))};
  std::ranges::transform(results.tables, std::back_inserter(tables), text_table);
  std::erase_if(tables, [](const TextTable& table) { return table.rows() == 0; });
  return tables;
}

}  // namespace moviola

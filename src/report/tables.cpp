#include "report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "report/wording.hpp"

namespace moviola {
namespace {

void add_if_filled(TextTable& table, TableColumn column) {
  if (column.filled()) table.columns.push_back(std::move(column));
}

TextTable table_of_cells(const Results& results, const std::vector<std::size_t>& cells) {
  TextTable table;
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
    TableColumn column{.heading = results.axes[axis].key};
    for (const std::size_t cell : cells) column.entries.push_back({.text = results.label(cell, axis)});
    add_if_filled(table, std::move(column));
  }
  if (table.columns.empty())
    table.columns.push_back(
        {.heading = "experiment",
         .entries = {cells.size(), {.text = results.name.empty() ? "unnamed" : results.name}}});
  table.key_columns = table.columns.size();
  return table;
}

void mark_best(const Results& results, const std::vector<std::size_t>& cells, Better better,
               std::vector<TableEntry>& entries) {
  if (better == Better::neither) return;
  const double sign = better == Better::higher ? -1 : 1;
  std::map<std::uint32_t, std::vector<TableEntry*>> by_design;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const CellResult& cell = results.cells[cells[row]];
    if (cell.failed_runs == 0 && !std::isnan(entries[row].value))
      by_design[cell.design].push_back(&entries[row]);
  }
  for (const auto& [design, rivals] : by_design) {
    if (rivals.size() < 2) continue;
    const double best =
        std::ranges::min(rivals, {}, [&](const TableEntry* entry) { return sign * entry->value; })->value;
    for (TableEntry* entry : rivals) entry->best = entry->value == best;
  }
}

TableColumn measure_column(const Results& results, const std::vector<std::size_t>& cells,
                           std::size_t measure) {
  TableColumn column{.heading = results.measures[measure].name,
                     .numeric = true,
                     .prominence = prominence_of(results, measure)};
  std::vector<double> means(cells.size());
  std::ranges::transform(cells, means.begin(), [&](std::size_t cell) { return results.mean(cell, measure); });
  const int shared_decimals = decimals_for(means);
  const bool same_units = has_one_target(results) || shared_decimals == 0;
  // Repeats of a model that draws no random numbers differ by rounding at most.
  const bool varies = std::ranges::any_of(cells, [&](std::size_t cell) {
    return results.sd(cell, measure) > 1e-11 * std::abs(results.mean(cell, measure));
  });
  for (const std::size_t cell : cells) {
    const double mean = results.mean(cell, measure);
    const int decimals = same_units ? shared_decimals : decimals_for({mean});
    TableEntry entry{.text = rounded(mean, decimals), .value = mean};
    const double sd = results.sd(cell, measure);
    if (varies && !std::isnan(mean) && !std::isnan(sd)) {
      const bool plain = sd < 1e7 && entry.text == fmt::format("{:.{}f}", mean + 0.0, decimals);
      entry.spread = plain ? fmt::format("{:.{}f}", sd, std::max(decimals, sd > 0 && sd < 1 ? 1 : 0))
                           : fmt::format("{:.2g}", sd);
    }
    column.entries.push_back(std::move(entry));
  }
  if (results.measures[measure].is_metric)
    mark_best(results, cells, results.measures[measure].better, column.entries);
  return column;
}

std::string trouble_of(const Results& results, std::size_t cell) {
  const CellResult& result = results.cells[cell];
  std::vector<std::string> parts;
  if (result.failed_runs > 0) {
    parts.push_back(counted(result.failed_runs, "run") + " failed");
    if (result.complete_repeats > 0)
      parts.push_back(
          fmt::format("mean of {} of {} repeats", result.complete_repeats, results.design(cell).repeats));
  }
  if (result.capped_runs > 0) parts.push_back(counted(result.capped_runs, "run") + " hit a cap");
  return fmt::to_string(fmt::join(parts, "; "));
}

void add_contrasts(TextTable& table, const std::string& rival, const std::vector<Contrast>& contrasts) {
  std::vector<double> margins(contrasts.size());
  std::ranges::transform(contrasts, margins.begin(), &Contrast::margin);
  const int decimals = std::max(1, decimals_for(margins) - 2);  // Two digits of a typical margin.
  const auto in_step = [&](double value) {
    const bool fits =
        std::abs(value) < 1e7 &&
        (value == 0 || std::ranges::any_of(margins, [](double margin) { return margin >= 1e-5; }));
    return fits ? fmt::format("{:.{}f}", value, decimals) : rounded(value);
  };
  TableColumn differences{.heading = "vs " + rival, .numeric = true};
  TableColumn p_values{.heading = "p", .numeric = true};
  for (const Contrast& contrast : contrasts) {
    const auto& [difference, margin, p] = contrast;
    differences.entries.push_back({.text = (difference > 0 ? "+" : "") + in_step(difference),
                                   .spread = in_step(margin),
                                   .value = difference});
    p_values.entries.push_back({.text = !contrast.tested() ? ""
                                        : p < 0.001        ? "<0.001"
                                                           : fmt::format("{:.3f}", p),
                                .value = p});
  }
  if (!differences.filled()) return;
  for (TableEntry& entry : differences.entries) {
    if (entry.text.empty() && rival == "best") entry.text = "best";
  }
  table.columns.push_back(std::move(differences));
  add_if_filled(table, std::move(p_values));
}

}  // namespace

Prominence prominence_of(const Results& results, std::size_t measure) {
  const std::string& name = results.measures[measure].name;
  if (results.measures[measure].is_metric) return Prominence::essential;
  const bool tuned = name.find('.') != std::string::npos;  // It is named by its key in the spec.
  return tuned || std::ranges::count(results.checks, name, &Check::metric) > 0 ? Prominence::checked_or_tuned
                                                                               : Prominence::incidental;
}

TextTable split_off(TextTable& table, Prominence kept) {
  const auto gives_way = [&](const TableColumn& column) { return column.prominence > kept; };
  if (std::ranges::none_of(table.columns, gives_way)) return {};
  TextTable rest{.columns = {table.columns.begin(), table.columns.begin() + table.key_columns},
                 .key_columns = table.key_columns};
  std::ranges::copy_if(table.columns, std::back_inserter(rest.columns), gives_way);
  std::erase_if(table.columns, gives_way);
  for (std::size_t row = rest.rows(); row-- > 0;) {
    const auto is_empty = [&](const TableColumn& column) { return column.entries[row].text.empty(); };
    if (!std::all_of(rest.columns.begin() + rest.key_columns, rest.columns.end(), is_empty)) continue;
    for (TableColumn& column : rest.columns) column.entries.erase(column.entries.begin() + row);
  }
  return rest;
}

bool TableColumn::filled() const {
  return std::ranges::any_of(entries, [](const TableEntry& entry) { return !entry.text.empty(); });
}

std::vector<std::size_t> listed_in_summary(const Results& results, std::size_t most) {
  if (results.cells.size() > most) return ranked_cells(results, most);
  std::vector<std::size_t> cells(results.cells.size());
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

TextTable summary_table(const Results& results, std::size_t most) {
  const std::vector<std::size_t> cells = listed_in_summary(results, most);
  TextTable table = table_of_cells(results, cells);
  for (std::size_t measure = 0; measure < results.measures.size(); ++measure)
    add_if_filled(table, measure_column(results, cells, measure));
  TableColumn troubles{.heading = "status"};
  for (const std::size_t cell : cells) troubles.entries.push_back({.text = trouble_of(results, cell)});
  add_if_filled(table, std::move(troubles));

  std::vector<std::string> caption;
  if (std::ranges::any_of(table.columns, [](const TableColumn& column) {
        return std::ranges::any_of(column.entries,
                                   [](const TableEntry& entry) { return !entry.spread.empty(); });
      })) {
    const bool seeds_only = std::ranges::none_of(results.designs, &DesignSummary::splits_vary);
    caption.push_back(fmt::format("Mean ± standard deviation over repeats{}.",
                                  seeds_only ? ", which differ only in their seed" : ""));
  }
  if (cells.size() < results.cells.size()) {
    caption.push_back(fmt::format("The best {} of {} by {}; summary.csv has them all.", cells.size(),
                                  counted(results.cells.size(), "cell"), results.measures[0].name));
  }
  const auto failed =
      std::ranges::count_if(results.cells, [](const CellResult& cell) { return cell.failed_runs > 0; });
  if (failed > 0) caption.push_back(counted(failed, "cell") + " with failed runs: left out of comparisons.");
  table.caption = fmt::to_string(fmt::join(caption, " "));
  return table;
}

TextTable comparison_table(const Results& results, const std::vector<Comparison>& comparisons,
                           std::size_t most) {
  std::vector<std::size_t> cells;
  std::vector<Contrast> to_best;
  std::vector<Contrast> to_baseline;
  for (const Comparison& comparison : comparisons) {
    if (has_one_test_set(results.designs[comparison.design])) continue;
    for (const Standing& standing : comparison.standings) {
      if (cells.size() == most) break;
      cells.push_back(standing.cell);
      to_best.push_back(standing.to_best);
      to_baseline.push_back(standing.to_baseline);
    }
  }
  if (std::ranges::none_of(to_best, &Contrast::tested) &&
      std::ranges::none_of(to_baseline, &Contrast::tested))
    return {};
  TextTable table = table_of_cells(results, cells);
  add_contrasts(table, "best", to_best);
  add_contrasts(table, "baseline", to_baseline);
  table.caption =
      fmt::format("Difference in {} ± its 95% margin; p from the Nadeau-Bengio paired t-test, Holm-adjusted.",
                  results.measures[0].name);
  return table;
}

std::vector<std::string> measure_names(std::span<const Results> experiments) {
  constexpr std::size_t kMostNames = 12;
  std::vector<std::string> names;
  for (const Results& results : experiments) {
    for (const Measure& measure : results.measures) {
      if (names.size() < kMostNames && std::ranges::count(names, measure.name) == 0)
        names.push_back(measure.name);
    }
  }
  return names;
}

std::vector<std::string> first_notes(const Results& results, std::size_t most) {
  const std::size_t shown = std::min(most, results.notes.size());
  std::vector<std::string> notes(results.notes.begin(), results.notes.begin() + shown);
  if (shown < results.notes.size())
    notes.push_back("And " + counted(results.notes.size() - shown, "more note") + ".");
  return notes;
}

}  // namespace moviola

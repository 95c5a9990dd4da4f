#include "cli/init/table_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include "core/text.hpp"
#include "data/shape/identifiers.hpp"
#include "data/values/field_text.hpp"
#include "evaluation/problem.hpp"

namespace moviola {
namespace {

constexpr std::size_t kFewestParts =
    10;  // Groups, dates or distinct rows, for five folds and those inside them.

std::unordered_map<double, double> value_counts(const Column& column) {
  std::unordered_map<double, double> counts;
  for (const double value : column.values) {
    if (!std::isnan(value)) ++counts[value];
  }
  return counts;
}

void check_starter_target(const Column& target) {
  constexpr std::size_t kFewestRows = 4;
  const std::size_t rows = target.values.size() - target.missing_count();
  if (rows < kFewestRows) {
    throw InputError(fmt::format("the target '{}' has a value in {}; comparing models needs at least {}",
                                 target.name, count_of(rows, "row"), kFewestRows));
  }
  if (target.kind == ColumnKind::date) {
    throw InputError(
        fmt::format("the target '{}' is a date; choose a column of numbers or of classes", target.name));
  }
  if (target.kind == ColumnKind::text && (target.levels.size() < 2 || 2 * target.levels.size() > rows)) {
    throw InputError(
        fmt::format("the target '{}' is text with {} in {}, which makes no classes to learn; `runner "
                    "inspect` shows how it was read",
                    target.name, count_of(target.levels.size(), "distinct value"), count_of(rows, "row")));
  }
}

/// Why a column that is no identifier makes a poor feature; empty if it does not.
std::string reason_to_leave_out(const Column& column) {
  constexpr std::size_t kMostCategories = 100;
  if (!column.fault.empty()) return clean_text(column.fault);
  if (2 * column.missing_count() > column.values.size()) return "most rows have no value";
  const auto first = std::ranges::find_if(column.values, [](double value) { return !std::isnan(value); });
  if (std::ranges::all_of(column.values, [&](double value) { return std::isnan(value) || value == *first; }))
    return "it has one value";
  if (column.kind == ColumnKind::date) return "a date";
  const std::size_t levels = column.levels.size();
  if (levels == column.values.size()) return "each row has its own text in it";
  return levels > kMostCategories ? fmt::format("{} categories", levels) : "";
}

/// When the rows were recorded, as a birthday is not: the file is in their order, or their name says so.
bool is_time_of_rows(const Column& column) {
  static const std::set<std::string> names{"date",  "datetime", "timestamp", "time",  "day", "week",
                                           "month", "quarter",  "period",    "fecha", "日期"};
  if (column.kind != ColumnKind::date || !column.fault.empty() ||
      2 * column.missing_count() > column.values.size() || value_counts(column).size() < kFewestParts) {
    return false;
  }
  std::vector<double> dates = column.values;
  std::erase_if(dates, [](double date) { return std::isnan(date); });
  // Several series, one under another, turn back once each.
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t row = 1; row < dates.size(); ++row) {
    rises += dates[row] > dates[row - 1] ? 1 : 0;
    falls += dates[row] < dates[row - 1] ? 1 : 0;
  }
  constexpr std::size_t kRunLength = 8;
  return kRunLength * std::min(rises, falls) <= rises + falls || names.contains(fold_name(column.name));
}

/// A few columns of a few values each repeat by chance, and keeping those rows together would hide whole
/// kinds of row from the models.
bool has_true_copies(const Problem& problem) {
  const Rows& first_copies = problem.first_copies();
  std::unordered_map<std::uint32_t, double> seen;
  double pairs = 0;
  for (const auto first : first_copies) pairs += seen[first]++;
  if (seen.size() < kFewestParts) return false;
  const auto rows = static_cast<double>(first_copies.size());
  double by_chance = rows * rows / 2;
  std::vector<const Column*> columns = problem.default_features();
  columns.push_back(&problem.table().use(problem.dataset().target));
  for (const Column* column : columns) {
    double alike = std::pow(column->missing_count() / rows, 2);
    for (const auto& [value, count] : value_counts(*column)) alike += count * (count - 1) / (rows * rows);
    by_chance *= alike;
  }
  constexpr double kFarMore = 10;
  return pairs > kFarMore * by_chance;
}

}  // namespace

TableFacts survey_table(Table table, const std::string& target) {
  const auto dataset =
      std::make_shared<Dataset>(Dataset{.table = std::move(table), .target = {target}, .drop_missing = true});
  TableFacts facts{.dataset = dataset, .target = &dataset->table.use({target})};
  check_starter_target(*facts.target);
  dataset->set_aside = find_identifiers(dataset->table, *facts.target, row_counters(dataset->table));
  for (const Column& column : dataset->table.columns()) {
    if (&column == facts.target) continue;
    if (facts.time == nullptr && is_time_of_rows(column)) {
      facts.time = &column;
      continue;
    }
    const auto identifier =
        std::ranges::find(dataset->set_aside, column.name, &std::pair<std::string, std::string>::first);
    if (identifier != dataset->set_aside.end()) {
      facts.left_out.emplace_back(&column, identifier->second);
      const std::size_t distinct = value_counts(column).size();
      if (facts.group == nullptr && column.fault.empty() && column.missing_count() == 0 &&
          distinct >= kFewestParts && distinct < column.values.size()) {
        facts.group = &column;
      }
    } else if (std::string reason = reason_to_leave_out(column); !reason.empty()) {
      facts.left_out.emplace_back(&column, std::move(reason));
    } else {
      facts.features.push_back(&column);
    }
  }
  Problem problem(dataset, {});
  if (facts.time != nullptr) problem.require_complete(*facts.time, false);
  facts.rows = problem.rows().size();
  const Target& labels = problem.target();
  if (!labels.is_text && labels.class_values.size() == 2) facts.numbered_classes = labels.class_values;
  if (labels.is_text || !facts.numbered_classes.empty()) facts.classes = labels.class_values.size();
  facts.has_copies = has_true_copies(problem);
  const Rows& first_copies = problem.first_copies();
  facts.parts = facts.has_copies ? std::set(first_copies.begin(), first_copies.end()).size() : facts.rows;
  if (const Column* key = facts.time != nullptr ? facts.time : facts.group; key != nullptr) {
    facts.parts = std::min(facts.parts, value_counts(*key).size());
  }
  return facts;
}

}  // namespace moviola

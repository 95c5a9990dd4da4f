#include "evaluation/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/text.hpp"

namespace moviola {
namespace {

constexpr std::size_t kMostNumericClasses = 20;

bool is_listed(const std::vector<std::string>& names, const Column& column) {
  return std::ranges::find(names, column.name) != names.end();
}

bool is_identifier(const Column& column, std::size_t rows) {
  constexpr std::size_t kFewLevels = 5;
  return column.kind == ColumnKind::text && column.fault.empty() && column.levels.size() > kFewLevels &&
         2 * column.levels.size() > rows;
}

Rows row_range(std::size_t first, std::size_t end) {
  Rows rows(end - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

std::vector<double> few_whole_values(const std::vector<double>& values) {
  std::set<double> distinct;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    distinct.insert(value);
    if (value != std::floor(value) || distinct.size() > kMostNumericClasses) return {};
  }
  return {distinct.begin(), distinct.end()};
}

}  // namespace

std::size_t Target::class_of(double value) const {
  return std::ranges::lower_bound(class_values, value) - class_values.begin();
}

std::string Target::text(double value) const {
  return is_text && !std::isnan(value) ? class_names.at(class_of(value)) : format_number(value);
}

Problem::Problem(std::shared_ptr<const Dataset> dataset, const std::vector<Name>& split_columns)
    : dataset_(std::move(dataset)),
      table_(dataset_, &dataset_->table),
      target_column_(&table_->use(dataset_->target)),
      rows_(row_range(0, table_->row_count() - dataset_->test_file_rows)),
      test_file_rows_(row_range(rows_.size(), table_->row_count())),
      notes_(dataset_->notes) {
  std::vector<std::string> set_aside = dataset_->bookkeeping;
  for (const Name& name : split_columns) {
    require_complete(table_->use(name), false);
    set_aside.push_back(table_->use(name).name);
  }
  for (const Column& column : table_->columns()) {
    if (&column == target_column_ || is_listed(set_aside, column) || is_listed(dataset_->outcomes, column) ||
        is_listed(dataset_->only_in_test_file, column)) {
      continue;
    }
    (is_identifier(column, dataset_->table.row_count()) ? identifiers_ : default_features_)
        .push_back(&column);
  }
  // A test file may leave the target blank: its rows are then predicted and not scored.
  drop_incomplete(rows_, *target_column_, false);
  read_target();
}

void Problem::read_target() {
  const Column& column = *target_column_;
  const std::vector<Name>& stated = dataset_->classes;
  target_ = {.name = column.name, .is_text = column.kind == ColumnKind::text || !stated.empty()};
  truth_ = column.values;
  if (!target_.is_text) {
    target_.class_values = few_whole_values(truth_);
    for (const double value : target_.class_values) target_.class_names.push_back(format_number(value));
    return;
  }
  std::vector<std::string>& names = target_.class_names;
  for (const Name& name : stated) names.push_back(name.text);
  if (names.empty()) {
    names = column.levels;
    if (!column.ordered) std::ranges::sort(names);
    target_.is_ordered = column.ordered || names.size() <= 2;
  }
  std::map<std::string, double> positions;
  for (const std::string& name : names) {
    target_.class_values.push_back(positions.size() + 1.0);
    if (!positions.emplace(name, target_.class_values.back()).second) {
      throw InputError(stated.front().location, fmt::format("the class '{}' is listed twice", name));
    }
  }
  for (std::size_t row = 0; row < truth_.size(); ++row) {
    if (std::isnan(truth_[row])) continue;
    const auto found = positions.find(column.text(row));
    if (found == positions.end()) {
      throw InputError(
          fmt::format("{}: {}", table_->place(row), unknown_name("class", column.text(row), names)));
    }
    truth_[row] = found->second;
  }
}

const Column& Problem::input(const Name& name) const {
  const Column& column = table_->use(name);
  if (&column == target_column_ || is_listed(dataset_->outcomes, column)) {
    throw InputError(name.location,
                     fmt::format("'{}' is {}, so a model may not predict from it", column.name,
                                 &column == target_column_ ? "the target" : "known only after the event"));
  }
  return column;
}

void Problem::require_complete(const Column& column, bool could_impute) {
  drop_incomplete(rows_, column, could_impute);
  drop_incomplete(test_file_rows_, column, could_impute);
}

void Problem::drop_incomplete(Rows& rows, const Column& column, bool could_impute) {
  const auto is_missing = [&](std::uint32_t row) { return std::isnan(column.values[row]); };
  const auto first = std::ranges::find_if(rows, is_missing);
  if (first == rows.end()) return;
  const auto count = static_cast<std::size_t>(std::ranges::count_if(rows, is_missing));
  if (!dataset_->drop_missing || count == rows.size()) {
    const std::string remedy =
        count == rows.size()
            ? "it is empty in every row"
            : fmt::format("{} of {} rows lack it; set 'dataset.missing: drop'{}", count, rows.size(),
                          could_impute ? " or add 'impute' to 'preprocess'" : "");
    throw InputError(
        fmt::format("{}: column '{}' has no value; {}", table_->place(*first), column.name, remedy));
  }
  notes_.push_back(
      fmt::format("Dropped {} of {} rows, which have no value in '{}'.", count, rows.size(), column.name));
  std::erase_if(rows, is_missing);
}

}  // namespace moviola

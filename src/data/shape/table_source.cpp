#include "data/shape/table_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.hpp"
#include "data/read/row_collector.hpp"
#include "data/shape/row_filter.hpp"
#include "data/shape/table_recipe.hpp"

namespace moviola {
namespace {

/// Leaves a text column with the levels that its rows use, so a filtered-out class is not a class.
void drop_unused_levels(Column& column) {
  std::vector<std::string> levels;
  std::vector<double> codes(column.levels.size(), kMissing);
  for (double& value : column.values) {
    if (std::isnan(value)) continue;
    const auto old = static_cast<std::size_t>(value);
    if (std::isnan(codes[old])) {
      codes[old] = static_cast<double>(levels.size());
      levels.push_back(std::move(column.levels[old]));
    }
    value = codes[old];
  }
  column.levels = std::move(levels);
}

class TableSource final : public DataSource {
 public:
  explicit TableSource(Parameters& parameters)
      : files_(read_file_keys(parameters)),
        target_(parameters.name("target", kRequired, "The column to predict.")),
        classes_(
            parameters.names("classes", "The target's labels, in their order. It makes the target text.")),
        drop_missing_(
            parameters.choice<bool>("missing", {{"error", false}, {"drop", true}},
                                    "What becomes of a row that lacks a value in a column in use.")),
        recipe_(read_recipe_keys(parameters)),
        first_(parameters.optional_integer("first", Range::at_least(1),
                                           "Keeps this many of the rows that pass `where`.")),
        columns_(parameters.names("columns",
                                  "Keeps only these columns, the target, and those that `lags` names.")) {
    const auto where = parameters.node("where",
                                       "Keeps the rows that match `{column: value, [values] or {above, "
                                       "below, at_least, at_most, present}}`.");
    if (where) where_ = read_conditions(*where);
    recipe_.read_mapped_words(files_.reading);
    const auto is_word = [](const Name& label) { return !parse_number(label.text); };
    if (std::ranges::any_of(classes_, is_word)) recipe_.read_as_text(target_.text, files_.reading);
  }

  [[nodiscard]] Dataset load(const DataRequest& request) const override {
    Dataset data = shape(load_files(files_, request), true);
    if (request.test_file) {
      FileSet test{{*request.test_file}, {}, files_.reading};
      test.types_may_be_absent = true;
      data.append_test_file(shape(load_files(test, request), false));
    }
    return data;
  }

 private:
  /// The test file need not have every column, and `first` is not for it.
  [[nodiscard]] Dataset shape(LoadedTable loaded, bool training) const {
    Dataset data{
        .table = recipe_.rename(std::move(loaded.table), training),
        .files = std::move(loaded.files),
        .target = target_,
        .classes = classes_,
        .drop_missing = drop_missing_,
        .notes = std::move(loaded.notes),
        .recipe = [recipe = recipe_, reading = files_.reading] { return recipe_json(recipe, reading); }};
    const auto expected = [&](const Name& column) {
      return training || data.table.find(column.text) != nullptr;
    };
    filter(data, training);
    for (const ValueMap& map : recipe_.maps) {
      if (!expected(map.column)) continue;
      Column mapped = map_values(data.table.use(map.column), map, data.table.origins());
      if (!mapped.fault.empty()) throw InputError(mapped.fault);
      data.table.replace(std::move(mapped));
    }
    if (!classes_.empty() && expected(target_)) make_target_text(data.table);
    if (!columns_.empty()) keep_columns(data.table, expected);
    if (!recipe_.lags.columns.empty()) {
      const std::size_t before = data.table.row_count();
      data.table = add_lags(data.table, recipe_.lags).table;
      note_rows_left_out(data, before, "lags", recipe_.lags.columns.front());
    }
    tidy_columns(data, training);
    return data;
  }

  static void note_rows_left_out(Dataset& data, std::size_t before, std::string_view key, const Name& place) {
    const std::size_t after = data.table.row_count();
    if (after == 0) {
      throw InputError(place.location,
                       fmt::format("`{}` leaves none of the {} of {}", key, count_of(before, "row"),
                                   data.table.origins().files.front()));
    }
    data.notes.push_back(fmt::format("`{}` left out {} of {}", key, before - after, count_of(before, "row")));
  }

  void filter(Dataset& data, bool training) const {
    std::vector<RowCondition> conditions = where_;
    std::erase_if(conditions, [&](const RowCondition& condition) {
      // Test rows may be matches not yet played, which a condition on the target cannot be about.
      const Column* column = data.table.find(condition.column.text);
      const bool unknown_target = column != nullptr && column == data.table.find(target_.text) &&
                                  column->missing_count() == column->values.size();
      return !training && (column == nullptr || unknown_target);
    });
    if (const std::size_t before = data.table.row_count(); !conditions.empty()) {
      data.table = data.table.select_rows(matching_rows(data.table, conditions, training));
      note_rows_left_out(data, before, "where", conditions.front().column);
    }
    if (const std::size_t before = data.table.row_count(); first_ && training) {
      std::vector<std::size_t> rows = matching_rows(data.table, {}, false);
      rows.resize(std::min<std::size_t>(*first_, before));
      data.table = data.table.select_rows(rows);
      note_rows_left_out(data, before, "first", target_);
    }
  }

  /// Numbers that `classes` lists become labels, spelt as it spells them.
  void make_target_text(Table& table) const {
    const Column& target = table.columns()[table.position(target_)];
    if (target.kind != ColumnKind::number || !target.fault.empty()) return;
    std::map<std::string, std::size_t> codes;
    Column labels{target.name, ColumnKind::text, target.values};
    for (const Name& label : classes_) {
      if (codes.emplace(value_key(label.text), labels.levels.size()).second)
        labels.levels.push_back(label.text);
    }
    for (double& value : labels.values) {
      if (std::isnan(value)) continue;
      const auto [code, added] = codes.emplace(value_key(value), labels.levels.size());
      if (added) labels.levels.push_back(code->first);
      value = static_cast<double>(code->second);
    }
    table.replace(std::move(labels));
  }

  void keep_columns(Table& table, const std::function<bool(const Name&)>& expected) const {
    std::vector<Name> names = columns_;
    names.push_back(target_);
    names.insert(names.end(), recipe_.lags.columns.begin(), recipe_.lags.columns.end());
    if (recipe_.lags.by) names.push_back(*recipe_.lags.by);
    std::vector<std::size_t> positions;
    std::set<std::size_t> seen;
    for (const Name& name : names) {
      if (expected(name) && seen.insert(table.position(name)).second)
        positions.push_back(table.position(name));
    }
    auto [all, origins] = std::move(table).release();
    std::vector<Column> kept;
    kept.reserve(positions.size());
    for (const std::size_t position : positions) kept.push_back(std::move(all[position]));
    table = Table(std::move(kept), std::move(origins));
  }

  void tidy_columns(Dataset& data, bool training) const {
    auto [columns, origins] = std::move(data.table).release();
    for (Column& column : columns) {
      if (column.kind == ColumnKind::text) drop_unused_levels(column);
      if (!training || fold_name(column.name) == fold_name(target_.text)) continue;
      // A column without a name is most often a row number, which gives the target away in a sorted file.
      const bool empty =
          column.fault.empty() && std::ranges::all_of(column.values, [](double v) { return std::isnan(v); });
      if (!empty && !column.name.starts_with(kUnnamedColumn)) continue;
      data.bookkeeping.push_back(column.name);
      data.notes.push_back(
          fmt::format("column '{}' has no {}, so it is a feature only if `features` names it", column.name,
                      empty ? "values" : "name in the file"));
    }
    data.table = Table(std::move(columns), std::move(origins));
  }

  FileSet files_;
  Name target_;
  std::vector<Name> classes_;
  bool drop_missing_;
  TableRecipe recipe_;
  std::optional<int> first_;
  std::vector<Name> columns_;
  std::vector<RowCondition> where_;
};

}  // namespace

DatasetType table_dataset_type() {
  return {"table",
          "Rows from text files or workbooks. The steps run in the order rename, where, first, map, columns, "
          "lags.",
          [](Parameters& parameters) { return std::make_shared<const TableSource>(parameters); },
          prepare_table_rows};
}

}  // namespace moviola

#include "data/read/row_collector.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "core/text.hpp"
#include "data/table/table_limits.hpp"

namespace moviola {

namespace {

/// A page fault for every 512 numbers costs as much as parsing them, so the pages are asked for in bulk: huge
/// ones, or all at once where a column is too short for those. It is only advice, and may be refused.
void reserve_mapped(std::vector<double>& values, std::size_t count) {
  values.reserve(count);
  const auto page = static_cast<std::size_t>(getpagesize());
  void* start = values.data();
  std::size_t bytes = count * sizeof(double);
  if (std::align(page, page, start, bytes) == nullptr) return;
  madvise(start, bytes - bytes % page, bytes >= 4 * kMiB ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
}

}  // namespace

RowCollector::RowCollector(std::string file, const ReadOptions& options, bool all_text)
    : origins{{file}, {}}, file_(std::move(file)), options_(options), all_text_(all_text) {
  for (const int line : options.skip_rows.value_or(std::vector<int>())) {
    if (line > 0) skipped_lines_.insert(line);
  }
  for (const std::string& name : options.only_columns) only_columns_.insert(fold_name(name));
  for (const auto& [name, kind] : options.types) kinds_[fold_name(name.text)] = kind;
  for (const std::string& name : options.text_columns) kinds_[fold_name(name)] = ColumnKind::text;
}

void RowCollector::add(std::size_t line, std::span<const WrittenField> fields) {
  constexpr std::size_t kRowsSearchedForHeader = 60;
  if (skipped_lines_.contains(line)) {
    ++skipped_;
  } else if (started_) {
    add_data(line, fields);
  } else if (line >= static_cast<std::size_t>(options_.header_row.value_or(0))) {
    held_.emplace_back(line, fields);
    if (options_.header_row || held_.size() == kRowsSearchedForHeader) start();
  }
}

void RowCollector::start() {
  started_ = true;
  std::size_t first_data = 0;
  if (options_.header_row != 0) {
    const std::size_t header = options_.header_row ? 0 : find_header(held_, file_);
    header_line = held_[header].line;
    if (options_.header_row && header_line != static_cast<std::size_t>(*options_.header_row)) {
      throw InputError(fmt::format("{}:{}: `header_row` names an empty line", file_, *options_.header_row));
    }
    if (header > 0)
      notes.push_back(fmt::format("{}: the rows above line {} were taken for titles", file_, header_line));
    for (std::string& name : column_names(held_[header], file_, notes)) add_column(std::move(name));
    first_data = header + 1;
  }
  for (std::size_t at = first_data; at < held_.size(); ++at) add_data(held_[at].line, held_[at].fields());
  held_.clear();
}

void RowCollector::add_column(std::string name) {
  RawColumn& column = columns.emplace_back();
  const std::string folded =
      name.empty() ? fmt::format("{}{}", kUnnamedColumn, columns.size()) : fold_name(name);
  column.name = std::move(name);
  column.skipped = !all_text_ && !only_columns_.empty() && !only_columns_.contains(folded);
  if (const auto stated = kinds_.find(folded); stated != kinds_.end()) column.stated_kind = stated->second;
  if (all_text_) column.stated_kind = ColumnKind::text;
}

// Flattened, since in a large batch of files the compiler stops inlining the steps of a field.
[[gnu::flatten]] void RowCollector::add_data(std::size_t line, std::span<const WrittenField> fields) {
  while (header_line == 0 && columns.size() <= fields.back().column) {
    add_column(fmt::format("column_{}", columns.size() + 1));
  }
  const std::size_t width = columns.size();
  if (fields.back().column >= width) {
    const auto extra = std::ranges::lower_bound(fields, width, {}, &WrittenField::column);
    if (options_.long_rows == LongRows::error) {
      throw InputError(fmt::format(
          "{}:{}: '{}' is in column {}, but the header on line {} ends at column {}; correct the row, or set "
          "`long_rows: skip` to leave out such rows or `long_rows: trim` to ignore the extra cells",
          file_, line, excerpt(extra->text), extra->column + 1, header_line, width));
    }
    ++long_rows_;
    fields = fields.first(extra - fields.begin());
    if (options_.long_rows == LongRows::skip || fields.empty()) return;
  }
  const std::size_t row = origins.rows.size();
  require_table_size(row + 1, width, file_);
  origins.rows.push_back({0, static_cast<std::uint32_t>(line)});
  for (const WrittenField& field : fields) {
    if (RawColumn& column = columns[field.column]; !column.skipped) column.add(row, field);
  }
}

void RowCollector::expect_more(double factor) {
  if (columns.empty()) return;
  const auto most = static_cast<double>(kMaxTableValues) / static_cast<double>(columns.size());
  for (RawColumn& column : columns) {
    const double expected = factor * static_cast<double>(column.values.size());
    if (expected < most) reserve_mapped(column.values, static_cast<std::size_t>(expected));
  }
}

void RowCollector::finish() {
  if (!started_ && !held_.empty()) start();
  std::set<std::string> names;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    RawColumn& column = columns[at];
    column.skipped = column.skipped || (column.name.empty() && column.values.empty());
    if (column.name.empty()) column.name = fmt::format("{}{}", kUnnamedColumn, at + 1);
    if (column.skipped) continue;
    column.values.resize(origins.rows.size(), kMissing);
    if (!names.insert(fold_name(column.name)).second) {
      throw InputError(
          fmt::format("{}:{}: two columns would be named '{}'", file_, header_line, column.name));
    }
  }
  if (skipped_ > 0)
    notes.push_back(fmt::format("{}: `skip_rows` left out {}", file_, count_of(skipped_, "row")));
  if (long_rows_ > 0) {
    notes.push_back(fmt::format("{}: `long_rows` {} {} longer than the header", file_,
                                options_.long_rows == LongRows::skip ? "left out" : "trimmed",
                                count_of(long_rows_, "row")));
  }
}

}  // namespace moviola

#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "data/read/header_row.hpp"
#include "data/read/reading.hpp"
#include "data/values/raw_column.hpp"

namespace moviola {

/// The start of the name of a column that has values but no header.
inline constexpr std::string_view kUnnamedColumn = "unnamed_";

/// One pass over the rows of a text file or a sheet: finds the header, and sorts the fields into columns.
class RowCollector {
 public:
  RowCollector(std::string file, const ReadOptions& options, bool all_text);

  void add(std::size_t line, std::span<const WrittenField> fields);
  /// Makes room for `factor` times the rows so far, which spares copying the columns as they grow.
  void expect_more(double factor);
  /// Leaves the columns of equal length. Those with neither a name nor a value are marked as skipped.
  void finish();

  std::vector<RawColumn> columns;
  RowOrigins origins;
  std::size_t header_line = 0;
  std::vector<std::string> notes;

 private:
  void start();
  [[gnu::noinline]] void add_column(std::string name);
  void add_data(std::size_t line, std::span<const WrittenField> fields);

  std::string file_;
  const ReadOptions& options_;
  bool all_text_;
  std::set<std::size_t> skipped_lines_;
  std::set<std::string> only_columns_;  // This and the next are by folded name.
  std::map<std::string, ColumnKind> kinds_;
  std::vector<HeldRow> held_;
  bool started_ = false;
  std::size_t skipped_ = 0;
  std::size_t long_rows_ = 0;
};

}  // namespace moviola

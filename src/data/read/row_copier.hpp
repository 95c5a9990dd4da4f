#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/csv/csv_writer.hpp"
#include "data/csv/split_text.hpp"

namespace moviola {

/// Writes rows as CSV while they are read, for a WrittenTable.
class RowCopier {
 public:
  /// `shown` says which columns the table has, once an earlier pass has found out. Until then it is empty.
  explicit RowCopier(std::vector<bool> shown = {});

  /// `width` counts the columns so far.
  void add(std::span<const WrittenField> fields, std::size_t width);
  void add(const SplitText& split, const SplitText::Row& row, std::size_t width);
  /// Whether every row has a field for just these columns.
  [[nodiscard]] bool fits(const std::vector<bool>& shown) const;

  CsvWriter csv;
  std::vector<std::size_t> ends;  ///< Of the rows in `csv`.

 private:
  void add_empty(std::size_t from, std::size_t to);
  /// Returns how many fields it has copied, from `column` on.
  std::size_t add_plain(const SplitText& split, const SplitText::Row& row, std::size_t column);
  void end_row(std::size_t written, std::size_t width);

  std::vector<bool> shown_;
  bool hides_some_;
  std::size_t first_width_ = 0;
};

}  // namespace moviola

#pragma once

#include <vector>

#include "data/csv/split_text.hpp"
#include "data/read/lanes.hpp"
#include "data/table/map_neighbours.hpp"
#include "data/values/raw_column.hpp"

namespace moviola {

/// Puts rows of text into their columns, a column at a time. Each column belongs to one lane, so it gets its
/// fields in the order of the rows. Nothing else may touch the columns until finish().
class ColumnFiller {
 public:
  ColumnFiller(std::vector<RawColumn>& columns, Lanes& lanes) : columns_(columns), lanes_(lanes) {}
  ColumnFiller(const ColumnFiller&) = delete;
  ~ColumnFiller() { lanes_.abandon(); }

  /// `row` becomes the table's row `number`. Numbers rise, and those left out are rows without values.
  void add(const SplitTextPtr& split, const SplitText::Row& row, std::size_t number);
  /// Starts on the rows so far.
  void flush();
  void finish();
  /// Makes room for so many rows in each column that a row has reached, and returns it.
  std::vector<MemoryBlock> reserve(std::size_t rows);

 private:
  struct Batch {
    SplitTextPtr split;
    std::size_t first_number = 0;
    std::vector<SplitText::Row> rows;
  };

  std::vector<RawColumn>& columns_;
  Lanes& lanes_;
  Batch batch_;
  std::size_t widest_ = 0;
};

}  // namespace moviola

#pragma once

#include <cmath>
#include <cstdlib>

#include "data/table/table.hpp"

namespace moviola::test {

/// Aborts unless a table keeps what table.hpp promises.
inline void check_table(const Table& table) {
  for (const Column& column : table.columns()) {
    if (column.values.size() != table.row_count() || table.find(column.name) != &column) std::abort();
    for (std::size_t row = 0; row < table.row_count(); ++row) {
      const double value = column.values[row];
      const bool stray =
          column.kind == ColumnKind::text && value >= static_cast<double>(column.levels.size());
      if (std::isinf(value) || stray || column.text(row).empty() != std::isnan(value)) std::abort();
    }
  }
}

}  // namespace moviola::test

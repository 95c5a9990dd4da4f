#include "data/table/table_limits.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace moviola {

std::string too_many_columns(std::string_view place) {
  return fmt::format("{}: the table is past the limit of {} columns", place, kMaxTableColumns);
}

void require_table_size(std::size_t rows, std::size_t columns, std::string_view place) {
  if (columns > kMaxTableColumns) throw InputError(too_many_columns(place));
  if (rows * columns > kMaxTableValues) {
    throw InputError(fmt::format("{}: {} rows of {} columns are past the limit of {} cells in a table", place,
                                 rows, columns, kMaxTableValues));
  }
}

}  // namespace moviola

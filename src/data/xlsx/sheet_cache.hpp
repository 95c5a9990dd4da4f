#pragma once

#include <functional>
#include <string>

#include "data/values/field_text.hpp"

namespace moviola {

/// Passes on the rows that `read` gives or, if `key` is that of the last call, the same rows from memory. The
/// variants of a spec each load their workbook, and nearly all of that time goes on its XML. `key` must stand
/// for the content, and a sheet too large to be worth keeping is read each time.
void read_rows_cached(const std::string& key, const std::function<void(const RowHandler&)>& read,
                      const RowHandler& take);

}  // namespace moviola

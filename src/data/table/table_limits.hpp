#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/limits.hpp"

namespace moviola {

inline constexpr std::size_t kMaxTableColumns = 16'384;  ///< As in Excel.
inline constexpr std::size_t kMaxTableValues = 250'000'000;
inline constexpr std::size_t kMaxRowBytes = 16 * kMiB;
inline constexpr std::size_t kMaxXmlItemBytes = 1 * kMiB;  ///< One tag or text in a workbook.

/// The message for a table that is past kMaxTableColumns.
std::string too_many_columns(std::string_view place);
/// Throws InputError, starting with `place`, if a table of this shape is past a limit.
void require_table_size(std::size_t rows, std::size_t columns, std::string_view place);

}  // namespace moviola

#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "data/csv/split_text.hpp"

namespace moviola {

/// The plain decimals among some fields. The masks have a bit for each field, the lowest first.
struct Decimals {
  static constexpr std::size_t kMost = 64;

  std::uint64_t plain = 0;
  std::uint64_t marked = 0;          ///< Of the plain ones, those with a decimal mark.
  std::array<double, kMost> values;  ///< Of the plain ones, correctly rounded.
};

/// Parses a column of up to Decimals::kMost rows. A plain decimal is digits, perhaps with a minus sign and
/// with the `mark` before the last. Some are passed over, to be parsed like any other field: those of over 24
/// characters, whole numbers of over 15, and long ones whose rounding is in doubt.
void scan_decimals(const SplitText& split, std::span<const SplitText::Row> rows, std::size_t column,
                   char mark, Decimals& found);

}  // namespace moviola

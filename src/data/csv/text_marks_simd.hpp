#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace moviola {

/// What 64 bytes of delimited text hold: a bit for each byte, the lowest first.
struct TextMarks {
  std::uint64_t separators = 0;
  std::uint64_t line_ends = 0;  ///< CR or LF.
  std::uint64_t quotes = 0;
};

/// The size of `text` is a multiple of 64. A space as the separator stands for tabs as well.
void mark_text(std::string_view text, char separator, std::vector<TextMarks>& marks);

/// `cuts` gets the place of each separator and line end, and `line_cuts` says which of those are line ends.
void list_cuts(std::span<const TextMarks> marks, std::vector<std::uint32_t>& cuts,
               std::vector<std::uint32_t>& line_cuts);

}  // namespace moviola

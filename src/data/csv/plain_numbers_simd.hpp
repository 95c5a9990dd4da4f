#pragma once

#include <cstddef>

namespace moviola {

/// How far `text` holds only digits, points, commas, and minus signs that start a field. Fields of that kind
/// need no quotes and are no formulas. The text is the start of a field of a SplitText.
std::size_t plain_numbers_length(const char* text);

}  // namespace moviola

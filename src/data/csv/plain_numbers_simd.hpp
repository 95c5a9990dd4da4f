#pragma once

#include <cstddef>

namespace moviola {

inline constexpr std::size_t kPlainNumbersPadding = 64;

/// How far `text` holds only digits, points, commas, and minus signs straight after a comma. Fields of that
/// kind need no quotes and are no formulas. The text follows a comma, and ends in kPlainNumbersPadding zeros.
std::size_t plain_numbers_length(const char* text);

}  // namespace moviola

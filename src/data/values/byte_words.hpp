#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace moviola {

// Eight bytes of text at a time in one integer. A loop over a field's letters ends where the processor cannot
// predict, and that, not arithmetic, is most of the cost of reading a file.

static_assert(std::endian::native == std::endian::little, "the first byte of a text must be a word's lowest");

constexpr std::uint64_t in_each_byte(unsigned char byte) { return 0x0101010101010101U * byte; }

template <class Word>
std::uint64_t load_word(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The high bit of each byte that is at least `bound`, which is at most 128.
constexpr std::uint64_t bytes_at_least(std::uint64_t word, unsigned char bound) {
  return (((word & in_each_byte(0x7F)) + in_each_byte(0x80 - bound)) | word) & in_each_byte(0x80);
}

}  // namespace moviola

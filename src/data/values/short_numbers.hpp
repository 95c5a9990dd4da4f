#pragma once

#include <array>

#include "data/values/byte_words.hpp"
#include "data/values/written_numbers.hpp"

namespace moviola {

inline constexpr std::array<double, 8> kPowersOfTen{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

inline DecimalMark mark_of(char letter, std::size_t whole, std::size_t decimals, char first_digit) {
  static constexpr std::array kMarks{DecimalMark::point, DecimalMark::comma, DecimalMark::point_or_group,
                                     DecimalMark::comma_or_group};
  const bool may_group = decimals == 3 && whole - 1 < 3 && first_digit != '0';
  return kMarks[(letter == ',' ? 1 : 0) + (may_group ? 2 : 0)];
}

/// One to eight letters, less '0' each, after as many zeros as fill a word.
inline std::uint64_t zero_padded(std::string_view text) {
  const std::size_t size = text.size();
  const auto byte = [&](std::size_t at) { return load_word<std::uint8_t>(&text[at]) << (8 * at); };
  const std::uint64_t word = size >= 4 ? load_word<std::uint32_t>(text.data()) |
                                             load_word<std::uint32_t>(&text[size - 4]) << (8 * (size - 4))
                                       : byte(0) | byte(size / 2) | byte(size - 1);
  return (word ^ in_each_byte('0')) << (64 - 8 * size);
}

/// Of eight digits from 0 to 9, by pairs, then fours, then all (Lemire 2021).
inline double eight_digits(std::uint64_t word) {
  word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
  word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
  return static_cast<std::uint32_t>(word * 10'000 + (word >> 32U));
}

/// scan_number for a minus sign and up to eight digits and marks, as most measurements are, without a loop.
/// False for anything else, number or not. It runs for every field, and a returned std::optional would go
/// through memory.
[[gnu::always_inline]] inline bool scan_short_number(std::string_view text, WrittenNumber& number) {
  if (text.empty()) return false;
  const auto sign = static_cast<std::size_t>(text.front() == '-');
  const std::string_view body(text.data() + sign, text.size() - sign);
  if (body.empty() || body.size() > 8) return false;
  const double scale = 1 - 2 * static_cast<int>(sign);
  const std::uint64_t word = zero_padded(body);
  const std::uint64_t others = bytes_at_least(word, 10);
  if (others == 0) {
    number = {scale * eight_digits(word), DecimalMark::none};
    return true;
  }
  const std::size_t decimals = std::countl_zero(others) / 8;
  const std::size_t whole = body.size() - decimals - 1;
  const char mark = body[whole];
  if ((others & (others - 1)) != 0 || decimals == 0 || (mark != '.' && mark != ',')) return false;
  const std::uint64_t before = (others >> 7U) - 1;
  const std::uint64_t digits = (word & before) << 8U | (word & ~before << 8U);
  // Both operands are exact, so the quotient is correctly rounded (Clinger 1990).
  number = {scale * eight_digits(digits) / kPowersOfTen[decimals], mark_of(mark, whole, decimals, body[0])};
  return true;
}

}  // namespace moviola

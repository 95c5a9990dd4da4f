#include "data/csv/field_ends_simd.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "data/csv/field_ends_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void mark_words(const char* text, std::size_t words, char separator, std::uint64_t* bits) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto second = hn::Set(tag, separator == ' ' ? '\t' : separator);
  for (std::size_t word = 0; word < words; ++word) {
    std::uint64_t found = 0;
    for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
      const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text + 64 * word + at));
      const auto line_ends = hn::Or(hn::Eq(bytes, hn::Set(tag, '\n')), hn::Eq(bytes, hn::Set(tag, '\r')));
      const auto separators = hn::Or(hn::Eq(bytes, hn::Set(tag, separator)), hn::Eq(bytes, second));
      std::uint64_t part = 0;
      hn::StoreMaskBits(tag, hn::Or(line_ends, separators), reinterpret_cast<std::uint8_t*>(&part));
      found |= part << at;
    }
    bits[word] = found;
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(mark_words);

void mark_field_ends(std::string_view text, char separator, std::vector<std::uint64_t>& bits) {
  const std::size_t whole = text.size() / 64;
  bits.resize(whole + 1);
  HWY_DYNAMIC_DISPATCH(mark_words)(text.data(), whole, separator, bits.data());
  std::array<char, 64> rest{};
  rest.at(text.copy(rest.data(), rest.size(), 64 * whole)) = separator;
  HWY_DYNAMIC_DISPATCH(mark_words)(rest.data(), 1, separator, &bits.back());
}

}  // namespace moviola
#endif

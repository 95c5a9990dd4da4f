#include "data/csv/text_marks_simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "data/csv/text_marks_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, 64>;

HWY_INLINE std::uint64_t bits_where(hn::Vec<ByteTag> bytes, char one, char other) {
  const ByteTag tag;
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, hn::Or(hn::Eq(bytes, hn::Set(tag, one)), hn::Eq(bytes, hn::Set(tag, other))),
                    reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

void mark_words(const char* text, char separator, std::span<TextMarks> marks) {
  const ByteTag tag;
  const char second = separator == ' ' ? '\t' : separator;
  for (TextMarks& word : marks) {
    TextMarks found;
    for (std::size_t at = 0; at < 64; at += hn::Lanes(tag)) {
      const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text + at));
      found.separators |= bits_where(bytes, separator, second) << at;
      found.line_ends |= bits_where(bytes, '\n', '\r') << at;
      found.quotes |= bits_where(bytes, '"', '"') << at;
    }
    word = found;
    text += 64;
  }
}

void list_word_cuts(std::span<const TextMarks> marks, std::vector<std::uint32_t>& cuts,
                    std::vector<std::uint32_t>& line_cuts) {
  const hn::CappedTag<std::uint32_t, 16> tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::size_t total = 0;
  for (const TextMarks& word : marks) total += hwy::PopCount(word.separators | word.line_ends);
  cuts.resize(total + lanes);
  line_cuts.clear();
  std::uint32_t* const listed = cuts.data();
  std::size_t count = 0;
  auto places = hn::Iota(tag, 0);
  for (const TextMarks& word : marks) {
    const std::uint64_t all = word.separators | word.line_ends;
    for (std::uint64_t ends = word.line_ends; ends != 0; ends &= ends - 1)
      line_cuts.push_back(count + hwy::PopCount(all & ~ends & (ends - 1)));
    // A loop over the bits would end where the processor cannot predict, which costs more than this does.
    for (std::size_t at = 0; at < 64; at += lanes) {
      const std::uint64_t part = (all >> at) & ((std::uint64_t{1} << lanes) - 1);
      const auto chosen = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&part));
      hn::StoreU(hn::Compress(places, chosen), tag, listed + count);
      count += hwy::PopCount(part);
      places = hn::Add(places, hn::Set(tag, lanes));
    }
  }
  cuts.resize(total);
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(mark_words);
HWY_EXPORT(list_word_cuts);

void mark_text(std::string_view text, char separator, std::vector<TextMarks>& marks) {
  marks.resize(text.size() / 64);
  HWY_DYNAMIC_DISPATCH(mark_words)(text.data(), separator, marks);
}

void list_cuts(std::span<const TextMarks> marks, std::vector<std::uint32_t>& cuts,
               std::vector<std::uint32_t>& line_cuts) {
  HWY_DYNAMIC_DISPATCH(list_word_cuts)(marks, cuts, line_cuts);
}

}  // namespace moviola
#endif

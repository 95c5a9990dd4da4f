#include "data/csv/decimals_simd.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "data/csv/decimals_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

// Each lane of a vector holds eight characters of one field, the first in its lowest byte. A field is cut
// into such words from its end, so only its first word has bytes that are not its own.
static_assert(std::endian::native == std::endian::little);

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kMostWords = 3;
constexpr std::size_t kMostLanes = 8;
using WordTag = hn::CappedTag<std::uint64_t, kMostLanes>;
using RealTag = hn::Rebind<double, WordTag>;
using Words = hn::Vec<WordTag>;
using Reals = hn::Vec<RealTag>;

struct FieldWords {
  using Each = std::array<std::uint64_t, Decimals::kMost>;

  Each lengths;
  std::array<Each, kMostWords> from_end;
  std::array<Each, kMostWords> points;  ///< The lowest bit of the byte where the mark was.
  Each negative;                        ///< This and the next are zero for "no".
  Each other;                           ///< It is no plain decimal.
};

HWY_INLINE Words word(std::uint64_t bits) { return hn::Set(WordTag(), bits); }
HWY_INLINE Words each_byte(std::uint8_t byte) { return word(byte * 0x0101010101010101U); }
HWY_INLINE Reals real(double value) { return hn::Set(RealTag(), value); }
HWY_INLINE auto is_zero(Words bits) { return hn::Eq(bits, word(0)); }
HWY_INLINE auto real_is_zero(Words bits) { return hn::RebindMask(RealTag(), is_zero(bits)); }
HWY_INLINE Words flag(hn::Mask<WordTag> mask) { return hn::VecFromMask(WordTag(), mask); }
HWY_INLINE Words real_flag(hn::Mask<RealTag> mask) { return flag(hn::RebindMask(WordTag(), mask)); }

HWY_INLINE std::uint64_t mask_bits(hn::Mask<WordTag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(WordTag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// Of integers below 2^52.
HWY_INLINE Reals to_real(Words small) {
  return hn::Sub(hn::Or(hn::BitCast(RealTag(), small), real(0x1p52)), real(0x1p52));
}

/// Of eight digits, a byte each.
HWY_INLINE Reals value_of_digits(Words digits) {
  const Words tens = hn::Add(hn::ShiftLeft<3>(digits), hn::ShiftLeft<1>(digits));
  const Words pairs = hn::And(hn::Add(tens, hn::ShiftRight<8>(digits)), word(0x00FF00FF00FF00FF));
  const Words hundreds =
      hn::Add(hn::Add(hn::ShiftLeft<6>(pairs), hn::ShiftLeft<5>(pairs)), hn::ShiftLeft<2>(pairs));
  const Words fours = hn::And(hn::Add(hundreds, hn::ShiftRight<16>(pairs)), word(0x0000FFFF0000FFFF));
  return hn::MulAdd(to_real(hn::And(fours, word(0xFFFF))), real(1e4), to_real(hn::ShiftRight<32>(fours)));
}

/// Ten to the number of bytes after the one that is set; 1 if none is.
HWY_INLINE Reals ten_to_places_after(Words byte) {
  const auto factor = [&](std::uint64_t where, double power) HWY_ATTR {
    return hn::IfThenElse(real_is_zero(hn::And(byte, word(where))), real(1), real(power));
  };
  return hn::Mul(hn::Mul(factor(0x00000000FFFFFFFF, 1e4), factor(0x0000FFFF0000FFFF, 1e2)),
                 factor(0x00FF00FF00FF00FF, 1e1));
}

/// (head * shift + tail) / divisor, all of them exact integers. Sets `unsure` where it may be wrongly
/// rounded.
///
/// One division of exact numbers rounds correctly (Clinger 1990). Past 2^53 the dividend is not exact, so
/// what it and the quotient lost is worked out, and the result is kept if it is the same for that correction
/// made a little smaller or larger than its error allows (Ziv 1991).
template <std::size_t WordCount>
HWY_INLINE Reals rounded_quotient(Reals head, Reals shift, Reals tail, Reals divisor, Words& unsure) {
  const Reals dividend = WordCount == 1 ? tail : hn::MulAdd(head, shift, tail);
  const Reals quotient = hn::Div(dividend, divisor);
  if constexpr (WordCount < 3) return quotient;
  const Reals exact = HWY_NATIVE_FMA ? head : dividend;
  unsure = hn::Or(unsure, real_flag(hn::Or(hn::Ge(exact, real(0x1p53)), hn::Gt(divisor, real(1e22)))));
  if constexpr (!HWY_NATIVE_FMA) return quotient;
  const Reals lost = hn::Add(hn::MulSub(head, shift, dividend), tail);
  const Reals correction = hn::Div(hn::Add(hn::NegMulAdd(quotient, divisor, dividend), lost), divisor);
  const Reals result = hn::MulAdd(correction, real(1 - 0x1p-48), quotient);
  unsure = hn::Or(unsure, real_flag(hn::Ne(result, hn::MulAdd(correction, real(1 + 0x1p-48), quotient))));
  return result;
}

/// Leaves only digits in the words, and fills in the rest of `fields`.
template <std::size_t WordCount>
HWY_INLINE void take_out_signs(FieldWords& fields, std::size_t count, char mark) {
  const WordTag tag;
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    const Words length = hn::LoadU(tag, &fields.lengths[at]);
    const Words last = hn::Xor(hn::ShiftRight<56>(hn::LoadU(tag, &fields.from_end[0][at])), word('0'));
    const auto misfits = hn::Gt(hn::Sub(length, word(1)), word(8 * WordCount - 1));
    Words other = flag(hn::Or(hn::Gt(last, word(9)), misfits));
    Words negative = word(0);
    Words marked = word(0);
    for (std::size_t back = WordCount; back-- > 0;) {
      const Words left = hn::Sub(length, hn::Min(length, word(8 * back)));
      const Words strangers = hn::And(hn::ShiftLeft<3>(hn::Sub(word(8), hn::Min(left, word(8)))), word(63));
      const Words own = hn::IfThenZeroElse(is_zero(left), hn::Shl(each_byte(0xFF), strangers));
      Words digits = hn::And(hn::Xor(hn::LoadU(tag, &fields.from_end[back][at]), each_byte('0')), own);

      const Words first = hn::IfThenZeroElse(hn::Gt(left, word(8)), hn::AndNot(hn::ShiftLeft<8>(own), own));
      const Words sign =
          hn::IfThenElseZero(is_zero(hn::And(hn::Xor(digits, each_byte('-' ^ '0')), first)), first);
      negative = hn::Or(negative, sign);
      digits = hn::AndNot(sign, digits);

      // The lowest bit of each byte that is above 9. There may be one such byte, which must be the mark.
      const Words high = hn::Or(hn::Add(hn::And(digits, each_byte(0x7F)), each_byte(0x80 - 10)), digits);
      const Words point = hn::And(hn::ShiftRight<7>(high), each_byte(1));
      const Words point_byte = hn::Sub(hn::ShiftLeft<8>(point), point);
      const Words before = hn::IfThenZeroElse(is_zero(point), hn::Sub(point, word(1)));
      other = hn::Or(other, hn::And(hn::Xor(digits, each_byte(mark ^ '0')), point_byte));
      other = hn::Or(other, hn::And(point, hn::IfThenElse(is_zero(marked), before, point)));
      marked = hn::Or(marked, point);
      digits =
          hn::Or(hn::ShiftLeft<8>(hn::And(digits, before)), hn::AndNot(hn::Or(before, point_byte), digits));
      hn::StoreU(digits, tag, &fields.from_end[back][at]);
      hn::StoreU(point, tag, &fields.points[back][at]);
    }
    if constexpr (WordCount > 1)
      other = hn::Or(other, flag(hn::And(is_zero(marked), hn::Gt(length, word(15)))));
    hn::StoreU(other, tag, &fields.other[at]);
    hn::StoreU(negative, tag, &fields.negative[at]);
  }
}

/// Each step waits for the one before, so two short loops let the processor overlap more fields than one
/// would.
template <std::size_t WordCount>
HWY_INLINE void parse_words(FieldWords& fields, std::size_t count, char mark, Decimals& found) {
  take_out_signs<WordCount>(fields, count, mark);
  const WordTag tag;
  std::uint64_t plain = 0;
  std::uint64_t whole = 0;
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    Words marked = hn::LoadU(tag, &fields.points[WordCount - 1][at]);
    Reals head = real(0);
    Reals shift = real(0);
    Reals tail = value_of_digits(hn::LoadU(tag, &fields.from_end[WordCount - 1][at]));
    Reals divisor = ten_to_places_after(marked);
    for (std::size_t back = WordCount - 1; back-- > 0;) {
      const Words point = hn::LoadU(tag, &fields.points[back][at]);
      head = hn::MulAdd(head, shift, tail);
      shift = hn::IfThenElse(real_is_zero(point), real(1e8), real(1e7));
      tail = value_of_digits(hn::LoadU(tag, &fields.from_end[back][at]));
      divisor = hn::IfThenElse(real_is_zero(marked), ten_to_places_after(point), hn::Mul(divisor, real(1e8)));
      marked = hn::Or(marked, point);
    }
    Words other = hn::LoadU(tag, &fields.other[at]);
    const Reals size = rounded_quotient<WordCount>(head, shift, tail, divisor, other);
    const auto positive = real_is_zero(hn::LoadU(tag, &fields.negative[at]));
    hn::StoreU(hn::IfThenElse(positive, size, hn::Neg(size)), RealTag(), &found.values[at]);
    plain |= mask_bits(is_zero(other)) << at;
    whole |= mask_bits(is_zero(marked)) << at;
  }
  found.plain = plain;
  found.marked = plain & ~whole;
}

HWY_INLINE std::uint64_t word_before(const char* end) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, end - sizeof bytes, sizeof bytes);
  return bytes;
}

/// Fills in the lengths and the last words. Returns the greatest length.
template <bool Wrapped>
HWY_INLINE std::size_t find_fields(const SplitText& split, std::span<const SplitText::Row> rows,
                                   std::size_t column, FieldWords& fields, const char** ends) {
  const char* const text = split.text.data();
  const std::uint32_t* const cuts = split.cuts.data() + column;
  std::size_t longest = 0;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const char* start = text + SplitText::kPadding;
    const char* end = start;
    if (HWY_LIKELY(column < rows[at].width)) {
      start = text + cuts[rows[at].first] + 1;
      end = text + cuts[rows[at].first + std::size_t{1}];
    }
    if constexpr (Wrapped) {
      while (start != end && *start == ' ') ++start;
      while (start != end && end[-1] == ' ') --end;
      if (end - start >= 2 && *start == '"') ++start, --end;
    }
    ends[at] = end;
    fields.lengths[at] = end - start;
    fields.from_end[0][at] = word_before(end);
    longest = std::max<std::size_t>(longest, end - start);
  }
  return longest;
}

void scan_column(const SplitText& split, std::span<const SplitText::Row> rows, std::size_t column, char mark,
                 Decimals& found) {
  // The processor does not foresee reads down a column, so it is told what the next few columns will need.
  for (std::size_t at = 0; column % 4 == 0 && at < rows.size(); ++at) {
    if (column + 24 >= rows[at].width) continue;
    const std::uint32_t* const cut = &split.cuts[rows[at].first + column];
    hwy::Prefetch(&split.text[cut[8]]);
    hwy::Prefetch(cut + 24);
  }
  alignas(64) FieldWords fields;
  std::array<const char*, Decimals::kMost> ends;
  // The first field stands for the rest: any that is wrapped unlike it is merely passed over.
  const std::string_view sample = column < rows.front().width ? split.raw(rows.front(), column) : "";
  const bool wrapped =
      sample.empty() || sample.front() == ' ' || sample.front() == '"' || sample.back() == ' ';
  const std::size_t longest = wrapped ? find_fields<true>(split, rows, column, fields, ends.data())
                                      : find_fields<false>(split, rows, column, fields, ends.data());
  const std::size_t words = std::min((longest + 7) / 8, kMostWords);
  for (std::size_t back = 1; back < words; ++back) {
    for (std::size_t at = 0; at < rows.size(); ++at)
      fields.from_end[back][at] = word_before(ends[at] - 8 * back);
  }
  for (std::size_t at = rows.size(); at % kMostLanes != 0; ++at) {
    fields.lengths[at] = 0;
    for (auto& each : fields.from_end) each[at] = 0;
  }
  found.plain = found.marked = 0;
  if (words == 1) parse_words<1>(fields, rows.size(), mark, found);
  if (words == 2) parse_words<2>(fields, rows.size(), mark, found);
  if (words == 3) parse_words<3>(fields, rows.size(), mark, found);
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(scan_column);

void scan_decimals(const SplitText& split, std::span<const SplitText::Row> rows, std::size_t column,
                   char mark, Decimals& found) {
  HWY_DYNAMIC_DISPATCH(scan_column)(split, rows, column, mark, found);
}

}  // namespace moviola
#endif

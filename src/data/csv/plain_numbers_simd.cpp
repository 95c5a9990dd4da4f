#include "data/csv/plain_numbers_simd.hpp"

#include <cstdint>

#include "data/csv/split_text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "data/csv/plain_numbers_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::size_t count_plain_bytes(const std::int8_t* text) {
  const hn::CappedTag<std::int8_t, SplitText::kPadding> tag;
  for (std::size_t at = 0;; at += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, text + at);
    const auto digits = hn::And(hn::Gt(bytes, hn::Set(tag, '0' - 1)), hn::Lt(bytes, hn::Set(tag, '9' + 1)));
    const auto marks = hn::Or(hn::Eq(bytes, hn::Set(tag, '.')), hn::Eq(bytes, hn::Set(tag, ',')));
    const auto before = hn::LoadU(tag, text + at - 1);
    const auto starts = hn::Or(hn::Eq(before, hn::Set(tag, ',')), hn::Eq(before, hn::Set(tag, '\n')));
    const auto signs = hn::And(hn::Eq(bytes, hn::Set(tag, '-')), starts);
    const auto other = hn::FindFirstTrue(tag, hn::Not(hn::Or(digits, hn::Or(marks, signs))));
    if (other >= 0) return at + other;
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(count_plain_bytes);

std::size_t plain_numbers_length(const char* text) {
  return HWY_DYNAMIC_DISPATCH(count_plain_bytes)(reinterpret_cast<const std::int8_t*>(text));
}

}  // namespace moviola
#endif

#include "models/kernel/neighbours/shortlist_simd.hpp"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernel/neighbours/shortlist_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Every entry that the newcomer beats moves one place down. Unlike a heap, this has no branch to mispredict.
HWY_INLINE void insert(const Shortlist list, double new_distance, double new_row) {
  const hn::CappedTag<double, 8> tag;
  const auto distance = hn::Set(tag, new_distance);
  const auto row = hn::Set(tag, new_row);
  for (std::size_t end = list.length; end > 0 && new_distance <= list.distances[end - 1];
       end -= kShortlistStep) {
    for (std::size_t done = 0; done < kShortlistStep; done += hn::Lanes(tag)) {
      const std::size_t at = end - done - hn::Lanes(tag);
      const auto own = hn::LoadU(tag, list.distances + at);
      const auto own_rows = hn::LoadU(tag, list.rows + at);
      const auto above = hn::LoadU(tag, list.distances + at - 1);
      const auto above_rows = hn::LoadU(tag, list.rows + at - 1);
      const auto beats_own =
          hn::Or(hn::Lt(distance, own), hn::And(hn::Eq(distance, own), hn::Lt(row, own_rows)));
      const auto beats_above =
          hn::Or(hn::Lt(distance, above), hn::And(hn::Eq(distance, above), hn::Lt(row, above_rows)));
      hn::StoreU(hn::Max(above, hn::Min(distance, own)), tag, list.distances + at);
      hn::StoreU(hn::IfThenElse(beats_above, above_rows, hn::IfThenElse(beats_own, row, own_rows)), tag,
                 list.rows + at);
    }
  }
}

void admit_to_shortlist(const Shortlist& list, const double* distances, const double* rows,
                        std::size_t count) {
  const hn::CappedTag<double, 8> tag;
  constexpr std::size_t kBits = 64;
  for (std::size_t first = 0; first < count; first += kBits) {
    const auto reach = hn::Set(tag, list.distances[list.length - 1]);
    std::uint64_t near = 0;
    for (std::size_t at = 0; at < kBits && first + at < count; at += hn::Lanes(tag)) {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(tag, hn::Le(hn::LoadU(tag, distances + first + at), reach), bits);
      near |= std::uint64_t{bits[0]} << at;
    }
    for (; near != 0; near &= near - 1) {
      const std::size_t at = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(near);
      if (at < count) insert(list, distances[at], rows[at]);
    }
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(admit_to_shortlist);

void admit_to_shortlist(const Shortlist& list, const double* distances, const double* rows,
                        std::size_t count) {
  HWY_DYNAMIC_DISPATCH(admit_to_shortlist)(list, distances, rows, count);
}

}  // namespace moviola
#endif

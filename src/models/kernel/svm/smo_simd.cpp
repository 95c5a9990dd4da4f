#include "models/kernel/svm/smo_simd.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernel/svm/smo_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using FloatTag = hn::Rebind<float, Tag>;
using Doubles = hn::Vec<Tag>;
constexpr double kEndless = std::numeric_limits<double>::infinity();

HWY_INLINE Doubles widened(const float* values) {
  return hn::PromoteTo(Tag(), hn::LoadU(FloatTag(), values));
}

/// Each lane keeps its greatest value so far, and that value's row.
HWY_INLINE void keep_greatest(Doubles values, Doubles rows, Doubles& greatest, Doubles& where) {
  where = hn::IfThenElse(hn::Gt(values, greatest), rows, where);
  greatest = hn::Max(greatest, values);
}

HWY_INLINE SmoChoice first_greatest(Doubles greatest, Doubles where) {
  const Tag tag;
  const Doubles top = hn::MaxOfLanes(tag, greatest);
  const Doubles rows = hn::IfThenElse(hn::Lt(greatest, top), hn::Set(tag, kEndless), where);
  return {static_cast<std::size_t>(hn::GetLane(hn::MinOfLanes(tag, rows))), hn::GetLane(top)};
}

SmoChoice step_and_find_riser(const SmoArrays& shared_arrays, double step, const float* rising,
                              const float* falling) {
  const SmoArrays arrays = shared_arrays;  // A copy stays in registers.
  const Tag tag;
  const Doubles lanes = hn::Set(tag, static_cast<double>(hn::Lanes(tag)));
  const Doubles steps = hn::Set(tag, step);
  Doubles rows = hn::Iota(tag, 0);
  Doubles greatest = hn::Set(tag, -kEndless);
  Doubles where = hn::Zero(tag);
  for (std::size_t at = 0; at < arrays.count; at += hn::Lanes(tag), rows = hn::Add(rows, lanes)) {
    const Doubles residuals = hn::NegMulAdd(steps, hn::Sub(widened(rising + at), widened(falling + at)),
                                            hn::Load(tag, arrays.residuals + at));
    hn::Store(residuals, tag, arrays.residuals + at);
    keep_greatest(hn::Add(residuals, hn::Load(tag, arrays.rise_offsets + at)), rows, greatest, where);
  }
  return first_greatest(greatest, where);
}

// Fan, Chen and Lin (2005), working set selection 3.
SmoChoice find_faller(const SmoArrays& arrays, const SmoChoice& riser, const float* rising) {
  const Tag tag;
  const Doubles lanes = hn::Set(tag, static_cast<double>(hn::Lanes(tag)));
  const Doubles rise_level = hn::Set(tag, riser.level);
  const Doubles own = hn::Set(tag, arrays.diagonal[riser.row]);
  Doubles rows = hn::Iota(tag, 0);
  Doubles lowest = hn::Set(tag, kEndless);
  Doubles greatest = hn::Set(tag, -kEndless);
  Doubles where = hn::Zero(tag);
  for (std::size_t at = 0; at < arrays.count; at += hn::Lanes(tag), rows = hn::Add(rows, lanes)) {
    const Doubles levels =
        hn::Add(hn::Load(tag, arrays.residuals + at), hn::Load(tag, arrays.fall_offsets + at));
    lowest = hn::Min(lowest, levels);
    const Doubles slopes = hn::Sub(rise_level, levels);
    const Doubles curvatures = hn::Max(hn::NegMulAdd(hn::Set(tag, 2.0), widened(rising + at),
                                                     hn::Add(own, hn::Load(tag, arrays.diagonal + at))),
                                       hn::Set(tag, kLeastCurvature));
    keep_greatest(hn::Div(hn::Mul(slopes, hn::Abs(slopes)), curvatures), rows, greatest, where);
  }
  return {first_greatest(greatest, where).row, hn::GetLane(hn::MinOfLanes(tag, lowest))};
}

void subtract_row(double weight, const float* row, std::size_t count, double* values) {
  const Tag tag;
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    hn::StoreU(hn::NegMulAdd(hn::Set(tag, weight), widened(row + at), hn::LoadU(tag, values + at)), tag,
               values + at);
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(step_and_find_riser);
HWY_EXPORT(find_faller);
HWY_EXPORT(subtract_row);

SmoChoice step_and_find_riser(const SmoArrays& arrays, double step, const float* rising,
                              const float* falling) {
  return HWY_DYNAMIC_DISPATCH(step_and_find_riser)(arrays, step, rising, falling);
}

SmoChoice find_faller(const SmoArrays& arrays, const SmoChoice& riser, const float* rising) {
  return HWY_DYNAMIC_DISPATCH(find_faller)(arrays, riser, rising);
}

void subtract_row(double weight, const float* row, std::size_t count, double* values) {
  HWY_DYNAMIC_DISPATCH(subtract_row)(weight, row, count, values);
}

}  // namespace moviola
#endif

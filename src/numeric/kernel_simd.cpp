#include "numeric/kernel_simd.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernel_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using HalfPanel = hn::CappedTag<double, kPanelRows / 2>;
using Doubles = hn::Vec<HalfPanel>;

template <PairMeasure Measure>
HWY_INLINE void add_term(Doubles x, Doubles z, Doubles& sum) {
  if constexpr (Measure == PairMeasure::dot_product) {
    sum = hn::MulAdd(x, z, sum);
  } else {
    // From differences, not from dot products, which would cancel for inputs far from zero.
    const Doubles difference = hn::Sub(x, z);
    sum = hn::MulAdd(difference, difference, sum);
  }
}

/// Two vectors of rows against two points at a time, so that four sums are in flight.
template <PairMeasure Measure>
void measure_panels(const double* panels, std::size_t rows, std::size_t width, const double* points,
                    std::size_t count, double* out) {
  const HalfPanel tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t row = 0; row < rows; row += 2 * lanes) {
    const double* panel = panels + row / kPanelRows * kPanelRows * width + row % kPanelRows;
    for (std::size_t left = 0; left < count; left += 2) {
      const std::size_t right = std::min(left + 1, count - 1);
      Doubles upper_left = hn::Zero(tag);
      Doubles lower_left = upper_left;
      Doubles upper_right = upper_left;
      Doubles lower_right = upper_left;
      for (std::size_t input = 0; input < width; ++input) {
        const Doubles upper = hn::LoadU(tag, panel + input * kPanelRows);
        const Doubles lower = hn::LoadU(tag, panel + input * kPanelRows + lanes);
        const Doubles left_point = hn::Set(tag, points[left * width + input]);
        const Doubles right_point = hn::Set(tag, points[right * width + input]);
        add_term<Measure>(upper, left_point, upper_left);
        add_term<Measure>(lower, left_point, lower_left);
        add_term<Measure>(upper, right_point, upper_right);
        add_term<Measure>(lower, right_point, lower_right);
      }
      hn::StoreU(upper_left, tag, out + left * rows + row);
      hn::StoreU(lower_left, tag, out + left * rows + row + lanes);
      hn::StoreU(upper_right, tag, out + right * rows + row);
      hn::StoreU(lower_right, tag, out + right * rows + row + lanes);
    }
  }
}

void measure_pairs(PairMeasure measure, const double* panels, std::size_t rows, std::size_t width,
                   const double* points, std::size_t count, double* out) {
  if (measure == PairMeasure::dot_product) {
    measure_panels<PairMeasure::dot_product>(panels, rows, width, points, count, out);
  } else {
    measure_panels<PairMeasure::squared_distance>(panels, rows, width, points, count, out);
  }
}

HWY_INLINE Doubles kernel_at(const Kernel& kernel, const double* dots, const double* distances,
                             std::size_t at) {
  const HalfPanel tag;
  Doubles value = hn::Zero(tag);
  if (kernel.rho1 != 0) {
    const Doubles base =
        hn::MulAdd(hn::LoadU(tag, dots + at), hn::Set(tag, kernel.scale), hn::Set(tag, kernel.offset));
    value = hn::Set(tag, kernel.rho1);
    for (int power = 0; power < kernel.degree; ++power) value = hn::Mul(value, base);
  }
  if (kernel.rho2 != 0) {
    // Values under 2e-35 count as zero: their products would be subnormal, which processors handle slowly.
    const Doubles lowest = hn::Set(tag, -80.0);
    const Doubles exponent = hn::Mul(hn::LoadU(tag, distances + at), hn::Set(tag, -kernel.gamma));
    const Doubles bell =
        hn::IfThenElseZero(hn::Gt(exponent, lowest), hn::Exp(tag, hn::Max(exponent, lowest)));
    value = hn::MulAdd(bell, hn::Set(tag, kernel.rho2), value);
  }
  return value;
}

void kernel_values(const Kernel& shared_kernel, const double* dots, const double* distances,
                   std::size_t count, double* out) {
  const Kernel kernel = shared_kernel;  // A copy cannot alias `out`, so it stays in registers.
  const HalfPanel tag;
  const std::size_t lanes = hn::Lanes(tag);
  std::array<double, kPanelRows> tail{};
  const std::size_t whole = count / lanes * lanes;
  for (std::size_t at = 0; at < count; at += lanes) {
    hn::StoreU(kernel_at(kernel, dots, distances, at), tag, at < whole ? out + at : tail.data());
  }
  std::copy_n(tail.data(), count - whole, out + whole);
}

void weighted_column_sum(const double* columns, std::size_t rows, const double* weights, std::size_t count,
                         double* out) {
  const HalfPanel tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t row = 0; row < rows; row += 2 * lanes) {
    Doubles upper = hn::Zero(tag);
    Doubles lower = upper;
    for (std::size_t column = 0; column < count; ++column) {
      const Doubles weight = hn::Set(tag, weights[column]);
      upper = hn::MulAdd(hn::LoadU(tag, columns + column * rows + row), weight, upper);
      lower = hn::MulAdd(hn::LoadU(tag, columns + column * rows + row + lanes), weight, lower);
    }
    hn::StoreU(upper, tag, out + row);
    hn::StoreU(lower, tag, out + row + lanes);
  }
}

void add_squares(const double* matrix, std::size_t rows, std::size_t columns, double* column_sums,
                 double* row_sums) {
  const HalfPanel tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t column = 0; column < columns; ++column) {
    const double* values = matrix + column * rows;
    Doubles sum = hn::Zero(tag);
    std::size_t row = 0;
    for (; row + lanes <= rows; row += lanes) {
      add_term<PairMeasure::dot_product>(hn::LoadU(tag, values + row), hn::LoadU(tag, values + row), sum);
    }
    column_sums[column] += hn::GetLane(hn::SumOfLanes(tag, sum));
    for (; row < rows; ++row) column_sums[column] += values[row] * values[row];
    if (row_sums == nullptr) continue;
    for (row = 0; row < rows; ++row) row_sums[row] += values[row] * values[row];
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(measure_pairs);
HWY_EXPORT(kernel_values);
HWY_EXPORT(weighted_column_sum);
HWY_EXPORT(add_squares);

void measure_pairs(PairMeasure measure, const double* panels, std::size_t rows, std::size_t width,
                   const double* points, std::size_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(measure_pairs)(measure, panels, rows, width, points, count, out);
}

void kernel_values(const Kernel& kernel, const double* dots, const double* distances, std::size_t count,
                   double* out) {
  HWY_DYNAMIC_DISPATCH(kernel_values)(kernel, dots, distances, count, out);
}

void weighted_column_sum(const double* columns, std::size_t rows, const double* weights, std::size_t count,
                         double* out) {
  HWY_DYNAMIC_DISPATCH(weighted_column_sum)(columns, rows, weights, count, out);
}

void add_squares(const double* matrix, std::size_t rows, std::size_t columns, double* column_sums,
                 double* row_sums) {
  HWY_DYNAMIC_DISPATCH(add_squares)(matrix, rows, columns, column_sums, row_sums);
}

}  // namespace moviola
#endif

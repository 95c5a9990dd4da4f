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

/// Two vectors of rows against one point or four, so that up to eight sums are in flight. They are named
/// one by one, since scalable vectors cannot be kept in an array.
template <PairMeasure Measure, std::size_t Points>
HWY_INLINE void measure_points(const double* panel, std::size_t rows, std::size_t width, const double* points,
                               double* out) {
  const HalfPanel tag;
  const std::size_t lanes = hn::Lanes(tag);
  Doubles upper0 = hn::Zero(tag), upper1 = upper0, upper2 = upper0, upper3 = upper0;
  Doubles lower0 = upper0, lower1 = upper0, lower2 = upper0, lower3 = upper0;
  const auto each_point = [&](const auto& act) HWY_ATTR {
    act(0, upper0, lower0);
    if constexpr (Points > 1) act(1, upper1, lower1);
    if constexpr (Points > 2) act(2, upper2, lower2);
    if constexpr (Points > 3) act(3, upper3, lower3);
  };
  for (std::size_t input = 0; input < width; ++input) {
    const Doubles upper_rows = hn::LoadU(tag, panel + input * kPanelRows);
    const Doubles lower_rows = hn::LoadU(tag, panel + input * kPanelRows + lanes);
    each_point([&](std::size_t point, Doubles& upper, Doubles& lower) HWY_ATTR {
      const Doubles value = hn::Set(tag, points[point * width + input]);
      add_term<Measure>(upper_rows, value, upper);
      add_term<Measure>(lower_rows, value, lower);
    });
  }
  each_point([&](std::size_t point, Doubles& upper, Doubles& lower) HWY_ATTR {
    hn::StoreU(upper, tag, out + point * rows);
    hn::StoreU(lower, tag, out + point * rows + lanes);
  });
}

template <PairMeasure Measure>
void measure_panels(const double* panels, std::size_t rows, std::size_t width, const double* points,
                    std::size_t count, double* out) {
  for (std::size_t row = 0; row < rows; row += 2 * hn::Lanes(HalfPanel())) {
    const double* panel = panels + row / kPanelRows * kPanelRows * width + row % kPanelRows;
    std::size_t at = 0;
    for (; at + 4 <= count; at += 4) {
      measure_points<Measure, 4>(panel, rows, width, points + at * width, out + at * rows + row);
    }
    for (; at < count; ++at) {
      measure_points<Measure, 1>(panel, rows, width, points + at * width, out + at * rows + row);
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
                         double* out, const ColumnNumber* which) {
  const HalfPanel tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t row = 0; row < rows; row += 2 * lanes) {
    Doubles upper = hn::Zero(tag);
    Doubles lower = upper;
    for (std::size_t column = 0; column < count; ++column) {
      const Doubles weight = hn::Set(tag, weights[column]);
      const double* values = columns + (which != nullptr ? which[column] : column) * rows + row;
      upper = hn::MulAdd(hn::LoadU(tag, values), weight, upper);
      lower = hn::MulAdd(hn::LoadU(tag, values + lanes), weight, lower);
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
                         double* out, const ColumnNumber* which) {
  HWY_DYNAMIC_DISPATCH(weighted_column_sum)(columns, rows, weights, count, out, which);
}

void add_squares(const double* matrix, std::size_t rows, std::size_t columns, double* column_sums,
                 double* row_sums) {
  HWY_DYNAMIC_DISPATCH(add_squares)(matrix, rows, columns, column_sums, row_sums);
}

}  // namespace moviola
#endif

#include "numeric/kernel_simd.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <type_traits>

#include "numeric/aligned_vector.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernel_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using HalfPanel = hn::CappedTag<double, kPanelRows / 2>;
using Doubles = hn::Vec<HalfPanel>;
constexpr std::size_t kLanes = hn::MaxLanes(HalfPanel());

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

/// Two vectors of rows against a few points, so that many sums are in flight.
template <PairMeasure Measure, std::size_t Points>
HWY_INLINE void measure_points(const double* panel, std::size_t width, const double* points, double* out,
                               std::size_t stride) {
  const HalfPanel tag;
  Doubles upper[Points];
  Doubles lower[Points];
  for (std::size_t point = 0; point < Points; ++point) upper[point] = lower[point] = hn::Zero(tag);
  for (std::size_t input = 0; input < width; ++input) {
    const Doubles upper_rows = hn::LoadU(tag, panel + input * kPanelRows);
    const Doubles lower_rows = hn::LoadU(tag, panel + input * kPanelRows + kLanes);
    for (std::size_t point = 0; point < Points; ++point) {
      const Doubles value = hn::Set(tag, points[point * width + input]);
      add_term<Measure>(upper_rows, value, upper[point]);
      add_term<Measure>(lower_rows, value, lower[point]);
    }
  }
  for (std::size_t point = 0; point < Points; ++point) {
    hn::StoreU(upper[point], tag, out + point * stride);
    hn::StoreU(lower[point], tag, out + point * stride + kLanes);
  }
}

template <PairMeasure Measure>
void measure_panels(const double* panels, std::size_t rows, std::size_t width, const double* points,
                    std::size_t count, double* out, std::size_t stride) {
  for (std::size_t row = 0; row < rows; row += 2 * kLanes) {
    const double* panel = panels + row / kPanelRows * kPanelRows * width + row % kPanelRows;
    std::size_t at = 0;
    for (; kLanes == 8 && at + 8 <= count; at += 8) {  // Only the widest vectors come with registers enough.
      measure_points<Measure, 8>(panel, width, points + at * width, out + at * stride + row, stride);
    }
    for (; at + 4 <= count; at += 4) {
      measure_points<Measure, 4>(panel, width, points + at * width, out + at * stride + row, stride);
    }
    for (; at < count; ++at) {
      measure_points<Measure, 1>(panel, width, points + at * width, out + at * stride + row, stride);
    }
  }
}

void measure_pairs(PairMeasure measure, const double* panels, std::size_t rows, std::size_t width,
                   const double* points, std::size_t count, double* out, std::size_t stride) {
  if (measure == PairMeasure::dot_product) {
    measure_panels<PairMeasure::dot_product>(panels, rows, width, points, count, out, stride);
  } else {
    measure_panels<PairMeasure::squared_distance>(panels, rows, width, points, count, out, stride);
  }
}

/// exp(x) for x up to 0, within a unit in the last place. Values under 2e-35 count as zero: their products
/// would be subnormal, which processors handle slowly. With no other range to serve, it takes two thirds of
/// the time of Highway's Exp, and most of a kernel machine's time is spent here.
HWY_INLINE Doubles bell(Doubles x) {
  // The series of exp, economised to this degree on [-log(2) / 2, log(2) / 2] by Chebyshev's polynomials.
  constexpr double kHighestTerm = 2.511487979608608e-08;
  constexpr std::array kLowerTerms{2.7632652169579545e-07,
                                   2.7557224927351636e-06,
                                   2.480148544815057e-05,
                                   0.00019841269909250933,
                                   0.001388888895234707,
                                   0.00833333333330951,
                                   0.041666666666487974,
                                   0.16666666666666702,
                                   0.5000000000000019,
                                   1.0,
                                   1.0};
  const HalfPanel tag;
  const hn::RebindToSigned<HalfPanel> bits;
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  const Doubles rounder = hn::Set(tag, 0x1.8p52);
  const Doubles shifted = hn::MulAdd(x, hn::Set(tag, std::numbers::log2e), rounder);
  const Doubles doublings = hn::Sub(shifted, rounder);
  // log(2) in two parts, of which the first gives an exact product (Cody and Waite 1980).
  const Doubles rest = hn::NegMulAdd(doublings, hn::Set(tag, 0x1.a39ef35793c76p-33),
                                     hn::NegMulAdd(doublings, hn::Set(tag, 0x1.62e42feep-1), x));
  Doubles sum = hn::Set(tag, kHighestTerm);
  for (const double term : kLowerTerms) sum = hn::MulAdd(sum, rest, hn::Set(tag, term));
  const auto doubled = hn::Add(hn::BitCast(bits, sum), hn::ShiftLeft<52>(hn::BitCast(bits, shifted)));
  return hn::IfThenElseZero(hn::Gt(x, hn::Set(tag, -80.0)), hn::BitCast(tag, doubled));
}

template <class Number, class Values>
HWY_INLINE void write_values(std::size_t count, Number* out, const Values& values_at) {
  const hn::Rebind<Number, HalfPanel> tag;
  const auto write = [&](std::size_t at, Number* place) HWY_ATTR {
    if constexpr (std::is_same_v<Number, double>) {
      hn::StoreU(values_at(at), tag, place);
    } else {
      hn::StoreU(hn::DemoteTo(tag, values_at(at)), tag, place);
    }
  };
  std::size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) write(at, out + at);
  if (at == count) return;
  std::array<Number, kLanes> tail{};
  write(at, tail.data());
  std::copy_n(tail.data(), count - at, out + at);
}

// A copy of the kernel cannot alias `out`, so it stays in registers.
template <class Number>
HWY_INLINE void write_kernel(const Kernel kernel, const double* dots, const double* distances,
                             std::size_t count, Number* out) {
  const HalfPanel tag;
  const auto bell_at = [&](std::size_t at) HWY_ATTR {
    return bell(hn::Mul(hn::LoadU(tag, distances + at), hn::Set(tag, -kernel.gamma)));
  };
  if (kernel.rho1 == 0 && kernel.rho2 == 1) return write_values(count, out, bell_at);
  write_values(count, out, [&](std::size_t at) HWY_ATTR {
    Doubles value = hn::Set(tag, kernel.rho1);
    if (kernel.rho1 != 0) {
      const Doubles base =
          hn::MulAdd(hn::LoadU(tag, dots + at), hn::Set(tag, kernel.scale), hn::Set(tag, kernel.offset));
      for (int power = 0; power < kernel.degree; ++power) value = hn::Mul(value, base);
    }
    return kernel.rho2 != 0 ? hn::MulAdd(bell_at(at), hn::Set(tag, kernel.rho2), value) : value;
  });
}

HWY_FLATTEN void kernel_doubles(const Kernel& kernel, const double* dots, const double* distances,
                                std::size_t count, double* out) {
  write_kernel(kernel, dots, distances, count, out);
}

HWY_FLATTEN void kernel_floats(const Kernel& kernel, const double* dots, const double* distances,
                               std::size_t count, float* out) {
  write_kernel(kernel, dots, distances, count, out);
}

void weighted_column_sum(const double* columns, std::size_t rows, const double* weights, std::size_t count,
                         double* out, const ColumnNumber* which) {
  const HalfPanel tag;
  for (std::size_t row = 0; row < rows; row += 2 * kLanes) {
    Doubles upper = hn::Zero(tag);
    Doubles lower = upper;
    for (std::size_t column = 0; column < count; ++column) {
      const Doubles weight = hn::Set(tag, weights[column]);
      const double* values = columns + (which != nullptr ? which[column] : column) * rows + row;
      upper = hn::MulAdd(hn::LoadU(tag, values), weight, upper);
      lower = hn::MulAdd(hn::LoadU(tag, values + kLanes), weight, lower);
    }
    hn::StoreU(upper, tag, out + row);
    hn::StoreU(lower, tag, out + row + kLanes);
  }
}

/// A tile, or its mirror image.
struct TileView {
  const double* values;
  std::size_t rows;
  std::size_t columns;
  std::size_t row_step;
  std::size_t column_step;
  const double* next;
};

/// product += vectors * tile, for `Height` whole vectors of each column. The columns are `stride` apart.
template <std::size_t Height>
void add_product(const TileView tile, const double* vectors, std::size_t stride, double* product) {
  constexpr std::size_t kColumns = Height == 1 ? 8 : 4;
  const HalfPanel tag;
  for (std::size_t first = 0; first < tile.columns; first += kColumns) {
    const auto place = [&](std::size_t column, std::size_t at) {
      return product + (first + column) * stride + at * kLanes;
    };
    Doubles sums[kColumns][Height];
    for (std::size_t column = 0; column < kColumns; ++column) {
      for (std::size_t at = 0; at < Height; ++at) sums[column][at] = hn::LoadU(tag, place(column, at));
    }
    const double* values = tile.values + first * tile.column_step;
    for (std::size_t row = 0; row < tile.rows; ++row) {
      hwy::Prefetch(tile.next + first * tile.rows + row * kColumns);
      Doubles factors[Height];
      for (std::size_t at = 0; at < Height; ++at)
        factors[at] = hn::LoadU(tag, vectors + row * stride + at * kLanes);
      for (std::size_t column = 0; column < kColumns; ++column) {
        const Doubles value = hn::Set(tag, values[row * tile.row_step + column * tile.column_step]);
        for (std::size_t at = 0; at < Height; ++at)
          sums[column][at] = hn::MulAdd(factors[at], value, sums[column][at]);
      }
    }
    for (std::size_t column = 0; column < kColumns; ++column) {
      for (std::size_t at = 0; at < Height; ++at) hn::StoreU(sums[column][at], tag, place(column, at));
    }
  }
}

// Not through BLAS, which would copy each tile twice over for the sake of a few vectors.
void add_tile_product(const KernelTile& tile, const double* vectors, std::size_t count, double* product) {
  const std::size_t stride = pad_to_lines(count);
  for (std::size_t done = 0; done < count; done += 3 * kLanes) {
    const auto add = count - done > 2 * kLanes ? add_product<3>
                     : count - done > kLanes   ? add_product<2>
                                               : add_product<1>;
    const std::size_t top = tile.top * stride + done;
    const std::size_t left = tile.left * stride + done;
    add({tile.values, tile.rows, tile.columns, 1, tile.rows, tile.next}, vectors + top, stride,
        product + left);
    if (top != left)
      add({tile.values, tile.columns, tile.rows, tile.rows, 1, tile.values}, vectors + left, stride,
          product + top);
  }
}

void add_tile_squares(const KernelTile& shared_tile, const double* weights, double* sums) {
  const KernelTile tile = shared_tile;
  const HalfPanel tag;
  for (std::size_t column = 0; column < tile.columns; ++column) {
    const Doubles weight = hn::Set(tag, weights[tile.left + column]);
    Doubles sum = hn::Zero(tag);
    for (std::size_t row = 0; row < tile.rows; row += kLanes) {
      const Doubles values = hn::LoadU(tag, tile.values + column * tile.rows + row);
      const Doubles squares = hn::Mul(values, values);
      sum = hn::MulAdd(squares, hn::LoadU(tag, weights + tile.top + row), sum);
      if (tile.top == tile.left) continue;
      hn::StoreU(hn::MulAdd(squares, weight, hn::LoadU(tag, sums + tile.top + row)), tag,
                 sums + tile.top + row);
    }
    sums[tile.left + column] += hn::GetLane(hn::SumOfLanes(tag, sum));
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(measure_pairs);
HWY_EXPORT(kernel_doubles);
HWY_EXPORT(kernel_floats);
HWY_EXPORT(weighted_column_sum);
HWY_EXPORT(add_tile_product);
HWY_EXPORT(add_tile_squares);

void measure_pairs(PairMeasure measure, const double* panels, std::size_t rows, std::size_t width,
                   const double* points, std::size_t count, double* out, std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(measure_pairs)(measure, panels, rows, width, points, count, out, stride);
}

void kernel_values(const Kernel& kernel, const double* dots, const double* distances, std::size_t count,
                   double* out) {
  HWY_DYNAMIC_DISPATCH(kernel_doubles)(kernel, dots, distances, count, out);
}

void kernel_values(const Kernel& kernel, const double* dots, const double* distances, std::size_t count,
                   float* out) {
  HWY_DYNAMIC_DISPATCH(kernel_floats)(kernel, dots, distances, count, out);
}

void weighted_column_sum(const double* columns, std::size_t rows, const double* weights, std::size_t count,
                         double* out, const ColumnNumber* which) {
  HWY_DYNAMIC_DISPATCH(weighted_column_sum)(columns, rows, weights, count, out, which);
}

void add_tile_product(const KernelTile& tile, const double* vectors, std::size_t count, double* product) {
  HWY_DYNAMIC_DISPATCH(add_tile_product)(tile, vectors, count, product);
}

void add_tile_squares(const KernelTile& tile, const double* weights, double* sums) {
  HWY_DYNAMIC_DISPATCH(add_tile_squares)(tile, weights, sums);
}

}  // namespace moviola
#endif

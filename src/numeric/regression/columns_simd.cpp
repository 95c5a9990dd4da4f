#include "numeric/regression/columns_simd.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/regression/columns_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kMostRowLanes = 8;
using RowTag = hn::CappedTag<double, kMostRowLanes>;
using RowValues = hn::Vec<RowTag>;

/// The last rows of a column, of which `left` remain, go through the same instructions as the others.
HWY_INLINE RowValues load_rows(const double* values, std::size_t left, double padding = 0) {
  if (HWY_LIKELY(left >= hn::Lanes(RowTag()))) return hn::LoadU(RowTag(), values);
#if HWY_MEM_OPS_MIGHT_FAULT
  std::array<double, kMostRowLanes> padded{};
  for (std::size_t lane = 0; lane < kMostRowLanes; ++lane)
    padded[lane] = lane < left ? values[lane] : padding;
  return hn::LoadU(RowTag(), padded.data());
#else
  const auto present = hn::FirstN(RowTag(), left);
  return hn::IfThenElse(present, hn::MaskedLoad(present, RowTag(), values), hn::Set(RowTag(), padding));
#endif
}

HWY_INLINE void store_rows(RowValues values, double* out, std::size_t left) {
  if (HWY_LIKELY(left >= hn::Lanes(RowTag()))) return hn::StoreU(values, RowTag(), out);
  std::array<double, kMostRowLanes> padded{};
  hn::StoreU(values, RowTag(), padded.data());
  for (std::size_t lane = 0; lane < kMostRowLanes; ++lane) {
    if (lane < left) out[lane] = padded[lane];
  }
}

ColumnMoments column_moments(const double* values, const double* weights, std::size_t rows, double origin,
                             double factor) {
  const RowTag tag;
  RowValues sum = hn::Zero(tag);
  RowValues squares = sum;
  RowValues largest = sum;
  for (std::size_t row = 0; row < rows; row += hn::Lanes(tag)) {
    const RowValues value = hn::Mul(
        hn::Sub(load_rows(values + row, rows - row, origin), hn::Set(tag, origin)), hn::Set(tag, factor));
    const RowValues weighted =
        weights == nullptr ? value : hn::Mul(value, load_rows(weights + row, rows - row));
    sum = hn::Add(sum, weighted);
    squares = hn::MulAdd(weighted, value, squares);
    largest = hn::Max(largest, hn::Abs(value));
  }
  return {hn::GetLane(hn::SumOfLanes(tag, sum)), hn::GetLane(hn::SumOfLanes(tag, squares)),
          hn::GetLane(hn::MaxOfLanes(tag, largest))};
}

std::pair<double, double> column_range(const double* values, std::size_t rows) {
  const RowTag tag;
  RowValues lowest = hn::Set(tag, HUGE_VAL);
  RowValues highest = hn::Neg(lowest);
  for (std::size_t row = 0; row < rows; row += hn::Lanes(tag)) {
    const RowValues value = load_rows(values + row, rows - row, values[row]);
    lowest = hn::IfThenElse(hn::Lt(value, lowest), value, lowest);
    highest = hn::IfThenElse(hn::Gt(value, highest), value, highest);
  }
  return {hn::GetLane(hn::MinOfLanes(tag, lowest)), hn::GetLane(hn::MaxOfLanes(tag, highest))};
}

void rescale_column(const double* values, std::size_t rows, double origin, double factor, double* out) {
  const RowTag tag;
  for (std::size_t row = 0; row < rows; row += hn::Lanes(tag)) {
    const RowValues moved = hn::Sub(load_rows(values + row, rows - row), hn::Set(tag, origin));
    store_rows(hn::Mul(moved, hn::Set(tag, factor)), out + row, rows - row);
  }
}

void round_column(const double* values, std::size_t rows, double lowest, double highest, double* out) {
  const RowTag tag;
  for (std::size_t row = 0; row < rows; row += hn::Lanes(tag)) {
    const RowValues whole = hn::Floor(hn::Add(load_rows(values + row, rows - row), hn::Set(tag, 0.5)));
    store_rows(hn::Min(hn::Max(whole, hn::Set(tag, lowest)), hn::Set(tag, highest)), out + row, rows - row);
  }
}

double dot_product(const double* left, const double* right, std::size_t rows) {
  const RowTag tag;
  const std::size_t lanes = hn::Lanes(tag);
  RowValues even = hn::Zero(tag);
  RowValues odd = even;
  std::size_t row = 0;
  for (; row + 2 * lanes <= rows; row += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(tag, left + row), hn::LoadU(tag, right + row), even);
    odd = hn::MulAdd(hn::LoadU(tag, left + row + lanes), hn::LoadU(tag, right + row + lanes), odd);
  }
  for (; row < rows; row += lanes) {
    even = hn::MulAdd(load_rows(left + row, rows - row), load_rows(right + row, rows - row), even);
  }
  return hn::GetLane(hn::SumOfLanes(tag, hn::Add(even, odd)));
}

/// Takes as many rows from `row` on as fill vectors, and returns the next.
template <class Tag>
HWY_INLINE std::size_t add_weighted_rows(Tag tag, const double* values, double weight, std::size_t row,
                                         std::size_t end, double* out) {
  for (; row + hn::Lanes(tag) <= end; row += hn::Lanes(tag)) {
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, values + row), hn::Set(tag, weight), hn::LoadU(tag, out + row)), tag,
               out + row);
  }
  return row;
}

void add_weighted_columns(const double* x, std::size_t rows, const double* weights, std::size_t columns,
                          double* out) {
  constexpr std::size_t kCachedRows = 2048;
  for (std::size_t first = 0; first < rows; first += kCachedRows) {
    const std::size_t end = std::min(rows, first + kCachedRows);
    for (std::size_t column = 0; column < columns; ++column) {
      if (weights[column] == 0) continue;
      const std::size_t rest =
          add_weighted_rows(RowTag(), x + column * rows, weights[column], first, end, out);
      add_weighted_rows(hn::CappedTag<double, 1>(), x + column * rows, weights[column], rest, end, out);
    }
  }
}

void softmax_rows(double* scores, std::size_t rows, std::size_t classes, double* normalisers) {
  const RowTag tag;
  for (std::size_t row = 0; row < rows; row += hn::Lanes(tag)) {
    const std::size_t left = rows - row;
    RowValues largest = load_rows(scores + row, left);
    for (std::size_t label = 1; label < classes; ++label) {
      largest = hn::Max(largest, load_rows(scores + label * rows + row, left));
    }
    RowValues total = hn::Zero(tag);
    for (std::size_t label = 0; label < classes; ++label) {
      double* at = scores + label * rows + row;
      const RowValues exponent = hn::Sub(load_rows(at, left), largest);
      // Highway's exponential of NaN is 0, which would hide a score that overflowed.
      const RowValues power = hn::IfThenElse(hn::Eq(exponent, exponent), hn::Exp(tag, exponent), exponent);
      total = hn::Add(total, power);
      store_rows(power, at, left);
    }
    for (std::size_t label = 0; label < classes; ++label) {
      double* at = scores + label * rows + row;
      store_rows(hn::Div(load_rows(at, left), total), at, left);
    }
    if (normalisers != nullptr) store_rows(hn::Add(largest, hn::Log(tag, total)), normalisers + row, left);
  }
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(column_moments);
HWY_EXPORT(column_range);
HWY_EXPORT(round_column);
HWY_EXPORT(dot_product);
HWY_EXPORT(rescale_column);
HWY_EXPORT(add_weighted_columns);
HWY_EXPORT(softmax_rows);

ColumnMoments column_moments(const double* values, const double* weights, std::size_t rows, double origin,
                             double factor) {
  return HWY_DYNAMIC_DISPATCH(column_moments)(values, weights, rows, origin, factor);
}

std::pair<double, double> column_range(const double* values, std::size_t rows) {
  return HWY_DYNAMIC_DISPATCH(column_range)(values, rows);
}

void round_column(const double* values, std::size_t rows, double lowest, double highest, double* out) {
  HWY_DYNAMIC_DISPATCH(round_column)(values, rows, lowest, highest, out);
}

double dot_product(const double* left, const double* right, std::size_t rows) {
  return HWY_DYNAMIC_DISPATCH(dot_product)(left, right, rows);
}

void rescale_column(const double* values, std::size_t rows, double origin, double factor, double* out) {
  HWY_DYNAMIC_DISPATCH(rescale_column)(values, rows, origin, factor, out);
}

void add_weighted_columns(const double* x, std::size_t rows, const double* weights, std::size_t columns,
                          double* out) {
  HWY_DYNAMIC_DISPATCH(add_weighted_columns)(x, rows, weights, columns, out);
}

void softmax_rows(double* scores, std::size_t rows, std::size_t classes, double* normalisers) {
  HWY_DYNAMIC_DISPATCH(softmax_rows)(scores, rows, classes, normalisers);
}

}  // namespace moviola
#endif

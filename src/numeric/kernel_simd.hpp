#pragma once

#include <cstddef>

#include "numeric/kernel.hpp"

// The vector loops behind numeric/kernel_matrix.hpp. A row's kernel values and weighted sums have the same
// bits whatever its neighbours or its position.
namespace moviola {

/// Rows are packed in panels of this many: the panel's first input, then its second, and so on.
inline constexpr std::size_t kPanelRows = 16;

constexpr std::size_t whole_panel_rows(std::size_t rows) {
  return (rows + kPanelRows - 1) / kPanelRows * kPanelRows;
}

using ColumnNumber = unsigned long long;  ///< Armadillo's uword.

enum class PairMeasure { dot_product, squared_distance };

/// Fills `count` columns of `rows` (whole panels), which start `stride` apart in `out`. Each point is `width`
/// adjacent numbers.
void measure_pairs(PairMeasure measure, const double* panels, std::size_t rows, std::size_t width,
                   const double* points, std::size_t count, double* out, std::size_t stride);

/// `count` kernel values. An input is read up to a whole panel, and only if its part of the kernel has
/// weight. `out` may be one of them.
void kernel_values(const Kernel& kernel, const double* dots, const double* distances, std::size_t count,
                   double* out);
/// The same, rounded.
void kernel_values(const Kernel& kernel, const double* dots, const double* distances, std::size_t count,
                   float* out);

/// out = columns * weights, for a column-major matrix of `rows` (whole panels). The `count` weights are for
/// the columns `which`, or else for the first.
void weighted_column_sum(const double* columns, std::size_t rows, const double* weights, std::size_t count,
                         double* out, const ColumnNumber* which = nullptr);

/// A column-major part of a symmetric matrix, in whole panels both ways. Unless it is on the diagonal, it
/// stands for its mirror image too.
struct KernelTile {
  const double* values;
  std::size_t top;
  std::size_t left;
  std::size_t rows;
  std::size_t columns;
  const double* next;  ///< As many values, to be fetched from memory while these are worked on.
};

/// Adds the tile's share of vectors * matrix to `product`. Both have a column of `count` numbers for each row
/// of the whole matrix, padded to whole cache lines.
void add_tile_product(const KernelTile& tile, const double* vectors, std::size_t count, double* product);

/// Adds the tile's share of each column's sum of squares, with a weight for each row of the whole matrix.
void add_tile_squares(const KernelTile& tile, const double* weights, double* sums);

}  // namespace moviola

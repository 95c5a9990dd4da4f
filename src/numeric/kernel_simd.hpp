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

/// Fills the column-major `out`, of `rows` (whole panels) by `count`. Each point is `width` adjacent numbers.
void measure_pairs(PairMeasure measure, const double* panels, std::size_t rows, std::size_t width,
                   const double* points, std::size_t count, double* out);

/// `count` kernel values. An input is read up to a whole panel, and only if its part of the kernel has
/// weight.
void kernel_values(const Kernel& kernel, const double* dots, const double* distances, std::size_t count,
                   double* out);

/// out = columns * weights, for a column-major matrix of `rows` (whole panels). The `count` weights are for
/// the columns `which`, or else for the first.
void weighted_column_sum(const double* columns, std::size_t rows, const double* weights, std::size_t count,
                         double* out, const ColumnNumber* which = nullptr);

/// Adds a column-major matrix's squares to a sum for each column and, unless null, to a sum for each row.
void add_squares(const double* matrix, std::size_t rows, std::size_t columns, double* column_sums,
                 double* row_sums);

}  // namespace moviola

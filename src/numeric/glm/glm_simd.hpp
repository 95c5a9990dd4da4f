#pragma once

#include <cstddef>
#include <span>

// The vector loops behind the lasso and logistic regression.
namespace moviola {

/// A column that is centred as it is read, and a number that goes with it.
struct ColumnTerm {
  const double* values = nullptr;
  double mean = 0;
  double weight = 0;
};

/// out += (values - mean) * weight for each term, over `rows` rows from `first` on. `out` starts at that row.
void add_centred_columns(std::span<const ColumnTerm> terms, std::size_t first, std::size_t rows, double* out);

/// sums[term] += (values - mean) . with, likewise.
void add_centred_products(std::span<const ColumnTerm> terms, std::size_t first, std::size_t rows,
                          const double* with, double* sums);

/// out = (values - mean) * weight * row_factors, likewise.
void scale_centred_column(const ColumnTerm& term, std::size_t first, std::size_t rows,
                          const double* row_factors, double* out);

/// A matrix of products between rows has a multiple of so many rows and columns.
inline constexpr std::size_t kRowsInPanel = 16;

/// Adds z z' for each term's z = (values - mean) * weight to the lower triangle of `sums`, and to a few
/// places above it. It centres and packs in one pass, where BLAS would need a centred copy and then pack that
/// twice.
void add_row_products(std::span<const ColumnTerm> terms, std::size_t rows, double* sums);

/// Returns the weighted log loss of the log odds `scores`, and replaces each by the loss's slope. A row's
/// sign is 1 for the first class and -1 for the second.
double two_class_loss(double* scores, const double* signs, const double* weights, std::size_t rows);

// Solve L x = b and L'x = b in place. L is lower triangular with a diagonal of ones, which is left out. Its
// rows follow one another. Each of them, and b, is padded with zeros to whole cache lines.
void solve_unit_lower(const double* rows, std::size_t size, double* b);
void solve_unit_upper(const double* rows_end, std::size_t size, double* b);

}  // namespace moviola

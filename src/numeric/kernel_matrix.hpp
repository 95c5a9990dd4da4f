#pragma once

#include <armadillo>
#include <functional>
#include <memory>
#include <stop_token>

#include "core/memo.hpp"
#include "numeric/aligned_vector.hpp"
#include "numeric/kernel_memory.hpp"
#include "numeric/kernel_simd.hpp"

namespace moviola {

/// Rows of inputs, packed for the vector loops. Results have whole panels of rows; those past the last real
/// row are to be ignored.
class PackedRows {
 public:
  explicit PackedRows(const arma::mat& x);

  /// `count` rows from `first`, which starts a panel, against `points`, which has a column per point.
  void measure(PairMeasure measure, arma::uword first, arma::uword count, const arma::mat& points,
               arma::mat& out) const;
  /// The same, into columns that start `stride` apart.
  void measure(PairMeasure measure, arma::uword first, arma::uword count, const double* points,
               arma::uword point_count, double* out, arma::uword stride) const;

 private:
  arma::uword inputs_;
  AlignedVector panels_;
};

/// The kernel for these training inputs. Throws FitError if its values would be too large to compute with.
Kernel kernel_for(const KernelOptions& options, const arma::mat& x);

/// Calls `use` with the kernel between a few rows of `x` at a time (`count` from `first`, padded to whole
/// panels) and `points`, and a last column of ones. Not through BLAS, so that a row's bits do not depend on
/// the rows around it.
void for_each_kernel_block(
    const Kernel& kernel, const arma::mat& x, const arma::mat& points,
    const std::function<void(arma::uword first, arma::uword count, const arma::mat&)>& use);

/// The kernel between every two training rows, computed a block at a time. For one thread.
class KernelMatrix {
 public:
  /// `memo` belongs to `x`. From the second matrix on it keeps the distances and dot products, where reading
  /// them beats computing them.
  /// Once `stop` is requested, asking for values throws Cancelled.
  KernelMatrix(const Kernel& kernel, const arma::mat& x, const Memo& memo, std::stop_token stop = {});

  [[nodiscard]] arma::uword size() const { return size_; }

  [[nodiscard]] arma::vec diagonal() const;

  /// How many columns take hardly longer than one, since the time goes into reading many inputs from memory.
  [[nodiscard]] arma::uword columns_at_the_cost_of_one() const;

  /// Writes whole columns, one after another.
  void columns(const arma::uvec& which, double* out);
  /// Writes `count` columns from `first`, rounded, each padded with finite values to whole panels.
  void rounded_columns(arma::uword first, arma::uword count, float* out);

  /// vectors * K, for a row per vector. Where `squared_norms` is given, it gets each column's sum of squares,
  /// by the rows' `weights` if there are any.
  arma::mat premultiply(const arma::mat& vectors, arma::vec* squared_norms = nullptr,
                        const arma::vec& weights = {});

 private:
  using Measures =
      std::shared_ptr<const KernelMemory>;  // Of every two rows, padded to whole panels both ways.

  [[nodiscard]] arma::uword padded_size() const { return points_.n_cols; }
  [[nodiscard]] KernelMemory measure_all(PairMeasure measure) const;
  /// How many values the tiles of the lower triangle have before the one that starts here.
  [[nodiscard]] std::size_t tile_place(arma::uword top, arma::uword left) const;
  void copy_from_tiles(arma::uword column, double* out) const;
  /// Writes `count` rows from `first` of the columns `which`, whose `points` these are. They start `stride`
  /// apart in `out`.
  template <class Number>
  void block(arma::uword first, arma::uword count, const arma::uvec& which, const double* points, Number* out,
             arma::uword stride);

  Kernel kernel_;
  std::stop_token stop_;
  arma::uword size_;
  PackedRows rows_;
  arma::mat points_;  // A column per row, and then zeros up to whole panels.
  Measures all_dots_;
  Measures all_distances_;
  AlignedVector dots_;  // Of the latest block.
  AlignedVector distances_;
  // The first tiles of the lower triangle, once `premultiply` has computed them, and room for one more.
  KernelMemory tiles_;
  bool has_all_tiles_ = false;
};

}  // namespace moviola

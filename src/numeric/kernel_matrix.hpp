#pragma once

#include <armadillo>
#include <functional>
#include <memory>
#include <stop_token>

#include "core/memo.hpp"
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

 private:
  arma::mat panels_;  // A column per panel.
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
  /// `memo` belongs to `x`. It keeps the distances and dot products, where reading them beats computing them.
  /// Once `stop` is requested, asking for values throws Cancelled.
  KernelMatrix(const Kernel& kernel, const arma::mat& x, const Memo& memo, std::stop_token stop = {});

  [[nodiscard]] arma::uword size() const { return points_.n_cols; }

  [[nodiscard]] arma::vec diagonal() const;

  /// How many columns take hardly longer than one, since the time goes into reading many inputs from memory.
  [[nodiscard]] arma::uword columns_at_the_cost_of_one() const;

  /// Writes whole columns, one after another.
  void columns(const arma::uvec& which, double* out);

  /// vectors * K, for a row per vector. Where `squared_norms` is given, it gets each column's sum of squares.
  arma::mat premultiply(const arma::mat& vectors, arma::vec* squared_norms = nullptr);

 private:
  /// Writes `count` rows from `first` of the given columns, which start `stride` apart in `out`.
  void block(arma::uword first, arma::uword count, const arma::uvec& which, double* out, arma::uword stride);

  Kernel kernel_;
  std::stop_token stop_;
  PackedRows rows_;
  arma::mat points_;  // A column per row.
  std::shared_ptr<const arma::mat> all_dots_;
  std::shared_ptr<const arma::mat> all_distances_;
  arma::mat dots_;  // Of the latest block.
  arma::mat distances_;
  arma::vec tiles_;  // The lower triangle, once `premultiply` has computed it, if it is small; else one tile.
};

}  // namespace moviola

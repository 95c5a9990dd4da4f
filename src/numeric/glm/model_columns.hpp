#pragma once

#include <armadillo>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "numeric/regression/centred.hpp"

namespace moviola {

/// The inputs at a mean of 0 and a spread of 1, and then a column of ones. A column that nearly always has
/// one value, as a level of a category does, costs only its other rows.
///
/// A variable is the weight of one column for one score: score * width() + column. Matrices of scores may
/// have further rows, in which every input is at its mean.
class ModelColumns {
 public:
  ModelColumns() = default;
  /// It reads `x` in place, which must outlive it and stay where it is.
  ModelColumns(const arma::mat& x, const arma::vec& weights);
  ModelColumns(std::shared_ptr<const arma::mat> x, const arma::vec& weights);
  /// A copy of some rows, each at most once, with a centring of its own. `weights` are theirs. It is not for
  /// a part of a part.
  [[nodiscard]] ModelColumns part(const arma::uvec& rows, const arma::vec& weights) const;

  /// An upper limit on the size of one that reads `x` in place.
  static std::size_t bytes(const arma::mat& x);

  [[nodiscard]] const Centring& centring() const { return centring_; }
  [[nodiscard]] arma::uword rows() const { return rows_; }
  [[nodiscard]] arma::uword inputs() const { return columns_.size(); }
  [[nodiscard]] arma::uword width() const { return inputs() + 1; }
  [[nodiscard]] bool is_sparse(arma::uword column) const {
    return column < inputs() && !columns_[column].is_dense;
  }
  /// How many numbers a pass over these variables reads.
  [[nodiscard]] double entries(const arma::uvec& variables) const;

  /// `scores` += the columns times `values`.
  void add_scores(const arma::uvec& variables, const arma::vec& values, arma::mat& scores) const;
  /// The scores of weights as Centring::restore gives them.
  [[nodiscard]] arma::mat scores_in_own_units(const arma::mat& weights) const;
  /// Each variable's column times its score's column of `with`.
  [[nodiscard]] arma::vec products(const arma::uvec& variables, const arma::mat& with) const;
  /// Both in one pass over the columns: after `add_scores`, `change` alters so many rows of `scores` from a
  /// first one on, and it returns the products with what results.
  [[nodiscard]] arma::vec sweep(
      const arma::uvec& variables, const arma::vec& values, arma::mat& scores,
      const std::function<void(arma::uword first, arma::uword count)>& change) const;
  /// Z'Z without its first `known` columns, where Z has each variable's column times its score's column of
  /// `roots`.
  [[nodiscard]] arma::mat cross_products(const arma::uvec& variables, arma::uword known,
                                         const arma::mat& roots) const;
  /// The products between rows of the centred inputs, in their own units.
  [[nodiscard]] arma::mat row_products() const;

 private:
  struct Column {
    const double* values = nullptr;  ///< As they came. A part has none for a sparse column.
    bool is_dense = false;
    double usual = 0;       ///< Of a sparse column.
    std::size_t first = 0;  ///< Its range of `exceptions_`.
    std::size_t end = 0;
  };
  struct Exception {
    std::uint32_t row = 0;
    double excess = 0;  ///< Over the usual value, scaled.
  };
  class Pass;

  [[nodiscard]] double scaled_usual(arma::uword column) const {
    return centring_.factor[column] == 0
               ? 0
               : (columns_[column].usual - centring_.mean[column]) * centring_.factor[column];
  }
  void append(const arma::vec& values);
  void expand(arma::uword column, arma::uword first, arma::uword count, const double* row_factors,
              double* out) const;
  [[nodiscard]] arma::mat dense_cross_products(const arma::uvec& variables, arma::uword known,
                                               const arma::mat& roots) const;

  Centring centring_;
  arma::uword rows_ = 0;
  std::vector<Column> columns_;
  std::vector<Exception> exceptions_;
  std::vector<std::shared_ptr<const arma::mat>> owned_;
};

}  // namespace moviola

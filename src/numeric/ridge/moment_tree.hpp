#pragma once

#include <functional>

#include "numeric/fold_layout.hpp"
#include "numeric/ridge/moments.hpp"

namespace moviola {

/// The moments of each fold's training rows, for one pass over all the rows. It takes about as much memory as
/// a matrix of them at most, and far less if the folds are few.
class MomentTree {
 public:
  /// `values` gives the `width` columns of some rows.
  MomentTree(const FoldLayout& layout, arma::uword width, std::function<arma::mat(const Rows&)> values);

  /// Rows that the fold does not train on have no part in them, not even in their rounding.
  [[nodiscard]] Moments of_training(const FoldLayout::Parts& fold) const;

 private:
  void add_rows(Moments& moments, Stretch stretch) const;
  void add_stretch(Moments& moments, Stretch stretch) const;

  Rows rows_;
  std::function<arma::mat(const Rows&)> values_;
  Rows cuts_;                   ///< Where each leaf begins, and the last ends.
  std::vector<Moments> nodes_;  ///< Node n is the sum of 2n and 2n + 1, and the later half are the leaves.
};

}  // namespace moviola

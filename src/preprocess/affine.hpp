#pragma once

#include <armadillo>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace moviola {

/// A fitted step. Standardising, min-max scaling and PCA are all ((x - centre) * factor + shift) * rotation.
struct AffineStep {
  std::string type;
  arma::vec centre;
  arma::vec factor;  ///< Zero for a column that is constant in training, which then stays zero.
  arma::vec shift;
  arma::mat rotation;                       ///< Empty for none.
  std::vector<double> cumulative_variance;  ///< PCA's, over every component.

  [[nodiscard]] arma::uword width() const { return rotation.empty() ? centre.n_elem : rotation.n_cols; }
  [[nodiscard]] arma::mat apply(arma::mat x) const;
  [[nodiscard]] Json save() const;
  static AffineStep restore(const Json& saved, arma::uword inputs);
};

/// To mean 0 and standard deviation 1, with n - 1 degrees of freedom.
AffineStep fit_standardize(const arma::mat& x);
AffineStep fit_minmax(const arma::mat& x, double low, double high);

struct PcaOptions {
  double variance = 0;  ///< The share to reach, when `components` is 0.
  int components = 0;
  bool standardize = true;
};
/// Each axis is signed so that its largest loading is positive.
AffineStep fit_pca(const arma::mat& x, const PcaOptions& options);

}  // namespace moviola

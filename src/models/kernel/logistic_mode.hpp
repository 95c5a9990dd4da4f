#pragma once

#include <armadillo>

namespace moviola {

/// The most probable weights of a small logistic regression, each with a normal prior around zero.
struct LogisticMode {
  /// By Newton's method from `start`. `targets` are in [0, 1], and each prior's precision is above 0.
  LogisticMode(const arma::mat& design, const arma::vec& targets, const arma::vec& row_weights,
               const arma::vec& precisions, arma::vec start);

  arma::vec weights;
  arma::vec logits;
  arma::vec errors;      ///< Each row's weight times its target less its probability.
  arma::vec curvatures;  ///< Each row's weight times p (1 - p), kept above zero.
  arma::mat root;        ///< Upper triangular. The posterior's precision is root' root.
  /// Laplace's approximation to the log marginal likelihood.
  double log_evidence = 0;
};

}  // namespace moviola

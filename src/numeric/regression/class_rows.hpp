#pragma once

#include <armadillo>

namespace moviola {

/// A class that the training rows lack counts as this much of a row, so that it is never called impossible.
inline constexpr double kAbsentClassWeight = 0.5;

/// The classes of training rows, and then a row for each absent class, whose inputs are the means.
struct ClassRows {
  ClassRows(const arma::vec& y, const arma::vec& row_weights, arma::uword classes);

  arma::uvec labels;
  arma::vec weights;  ///< Never empty.
  arma::vec counts;   ///< The weight of each class.
};

/// Takes one score fewer than there are classes to a score for each. For two classes the one score is the log
/// odds of the second; for more, the sum of squared weights is the same on both sides.
arma::mat class_contrasts(arma::uword classes);

/// Turns each row of scores into probabilities.
arma::mat softmax(arma::mat scores);

}  // namespace moviola

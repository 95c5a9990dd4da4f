#include "numeric/regression/class_rows.hpp"

#include <cmath>

#include "numeric/regression/columns_simd.hpp"

namespace moviola {

ClassRows::ClassRows(const arma::vec& y, const arma::vec& row_weights, arma::uword classes)
    : labels(arma::conv_to<arma::uvec>::from(y)), weights(row_weights), counts(classes) {
  if (weights.empty()) weights.ones(y.n_elem);
  for (arma::uword row = 0; row < y.n_elem; ++row) counts(labels[row]) += weights[row];
  const arma::uvec absent = arma::find(counts == 0);
  counts(absent).fill(kAbsentClassWeight);
  labels = arma::join_cols(labels, absent);
  weights = arma::join_cols(weights, counts(absent));
}

arma::mat class_contrasts(arma::uword classes) {
  if (classes == 2) return arma::vec{-0.5, 0.5};
  // Helmert's, of unit length.
  arma::mat contrasts(classes, classes - 1);
  for (arma::uword label = 1; label < classes; ++label) {
    const auto earlier = static_cast<double>(label);
    contrasts.col(label - 1).head(label).fill(-1 / std::sqrt(earlier * (earlier + 1)));
    contrasts(label, label - 1) = std::sqrt(earlier / (earlier + 1));
  }
  return contrasts;
}

arma::mat softmax(arma::mat scores) {
  softmax_rows(scores.memptr(), scores.n_rows, scores.n_cols, nullptr);
  return scores;
}

}  // namespace moviola

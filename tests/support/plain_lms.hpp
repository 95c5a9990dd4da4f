#pragma once

#include <numeric>

#include "models/model.hpp"

namespace moviola::test {

struct PlainLmsResult {
  arma::vec weights;
  double validation_error = std::numeric_limits<double>::infinity();
};

/// The definition of `lms` with a learning rate, with one matrix-vector product for each update. It is all in
/// this header so that the comparison of speeds can compile it with the peer's own flags.
inline PlainLmsResult plain_lms(const arma::mat& x, const arma::vec& y, double rate, const Random& random,
                                int restarts = 10, int validation_percent = 20) {
  const arma::mat inputs = arma::join_rows(x, arma::ones(x.n_rows));
  const arma::mat by_column = inputs.t();
  const arma::uword training_rows = x.n_rows * (100 - validation_percent) / 100;
  PlainLmsResult best;
  arma::vec errors;
  for (int restart = 0; restart < restarts; ++restart) {
    arma::uvec order(x.n_rows);
    std::iota(order.begin(), order.end(), 0);
    random.child(restart).shuffle(std::span(order.memptr(), order.n_elem));
    const arma::mat validation_x = inputs.rows(order.tail(x.n_rows - training_rows));
    const arma::vec validation_y = y(order.tail(x.n_rows - training_rows));
    arma::vec weights(inputs.n_cols, arma::fill::ones);
    for (arma::uword update = 0; update < training_rows; ++update) {
      const arma::vec row = by_column.unsafe_col(order[update]);
      weights += rate * (y[order[update]] - arma::dot(weights, row)) * row;
      errors = validation_x * weights;
      errors -= validation_y;
      const double error = arma::dot(errors, errors) / 2 / errors.n_elem;
      if (error < best.validation_error) {
        best.weights = weights;
        best.validation_error = error;
      }
    }
  }
  return best;
}

}  // namespace moviola::test

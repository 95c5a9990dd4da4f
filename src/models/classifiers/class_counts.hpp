#pragma once

#include "models/model.hpp"
#include "numeric/matrix_json.hpp"
#include "numeric/regression/class_rows.hpp"

namespace moviola {

inline std::vector<arma::uvec> rows_by_class(const Samples& samples) {
  std::vector<std::vector<arma::uword>> rows(samples.class_count);
  for (arma::uword row = 0; row < samples.y.n_elem; ++row)
    rows[static_cast<arma::uword>(samples.y[row])].push_back(row);
  return {rows.begin(), rows.end()};
}

inline arma::vec saved_class_shares(const Json& saved, std::optional<arma::uword> classes = std::nullopt) {
  arma::vec shares = vector_from_json(saved, classes);
  if (arma::any(shares < 0) || std::abs(arma::accu(shares) - 1) > 1e-9) {
    throw InputError("expected probabilities that sum to 1");
  }
  return shares;
}

inline arma::vec training_class_shares(const Samples& samples) {
  return arma::normalise(ClassRows(samples.y, samples.weights, samples.class_count).counts, 1);
}

}  // namespace moviola

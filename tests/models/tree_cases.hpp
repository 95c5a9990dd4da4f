#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "numeric/matrix_json.hpp"
#include "support/paths.hpp"
#include "support/trained.hpp"

namespace moviola::test {

inline const Json& tree_oracle() {
  static const Json oracle = Json::parse(std::ifstream(source_folder() / "tests/oracles/trees.json"));
  return oracle;
}

/// The oracle's training rows or its test rows. `target` is "number" or "label".
inline Samples tree_table(const std::string& target, bool testing = false) {
  const arma::mat x = matrix_from_json(tree_oracle().at("x"), 6);
  const arma::vec y = vector_from_json(tree_oracle().at(target));
  const arma::uword half = y.n_elem / 2;
  Samples samples;
  samples.x = testing ? x.tail_rows(half) : x.head_rows(half);
  samples.y = testing ? y.tail(half) : y.head(half);
  samples.class_count = target == "label" ? 3 : 0;
  return samples;
}

/// A column for a number, or one for each class.
inline arma::mat outputs(const FittedModel& model, const Samples& samples) {
  const Predictions predictions = model.predict(samples);
  return samples.class_count > 0 ? predictions.probabilities : predictions.value;
}

/// The mean squared error, or the Brier score.
inline double squared_error(const FittedModel& model, const Samples& samples) {
  arma::mat errors = outputs(model, samples);
  for (arma::uword row = 0; row < errors.n_rows; ++row) {
    if (samples.class_count == 0) errors[row] -= samples.y[row];
    if (samples.class_count > 0) errors(row, static_cast<arma::uword>(samples.y[row])) -= 1;
  }
  return arma::accu(arma::square(errors)) / errors.n_rows;
}

inline double mean_log_loss(const FittedModel& model, const Samples& samples) {
  const arma::mat probabilities = outputs(model, samples);
  double sum = 0;
  for (arma::uword row = 0; row < probabilities.n_rows; ++row) {
    sum -= std::log(probabilities(row, static_cast<arma::uword>(samples.y[row])));
  }
  return sum / probabilities.n_rows;
}

}  // namespace moviola::test

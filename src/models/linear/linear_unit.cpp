#include "models/linear/linear_unit.hpp"

#include <nlohmann/json.hpp>

#include "numeric/matrix_json.hpp"

namespace moviola {

FittedModelPtr LinearUnit::restore(const Json& saved, arma::uword inputs) {
  return std::make_shared<LinearUnit>(saved.at("type").get<std::string>(),
                                      vector_from_json(saved.at("weights"), inputs + 1));
}

Fit LinearUnit::fit_of(std::string type, const arma::vec& weights) {
  return {.model = std::make_shared<LinearUnit>(std::move(type), weights),
          .figures = {{"weights", {weights.begin(), weights.end()}}}};
}

Predictions LinearUnit::predict(const Inputs& inputs) const {
  // Column by column and not through BLAS, so that a row's bits do not depend on the rows around it.
  arma::vec value(inputs.x.n_rows, arma::fill::value(weights_.back()));
  for (arma::uword input = 0; input + 1 < weights_.n_elem; ++input) {
    value += weights_[input] * inputs.x.unsafe_col(input);
  }
  return {.value = std::move(value)};
}

Json LinearUnit::save() const { return {{"type", type_}, {"weights", vector_to_json(weights_)}}; }

}  // namespace moviola

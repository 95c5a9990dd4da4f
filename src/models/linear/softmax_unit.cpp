#include "models/linear/softmax_unit.hpp"

#include <nlohmann/json.hpp>

#include "models/linear/named_weights.hpp"
#include "numeric/matrix_json.hpp"
#include "numeric/regression/centred.hpp"
#include "numeric/regression/class_rows.hpp"

namespace moviola {

FittedModelPtr SoftmaxUnit::restore(const Json& saved, arma::uword inputs) {
  const arma::mat weights = matrix_from_json(saved.at("weights"), inputs + 1);
  if (weights.empty()) throw InputError("expected weights for each class");
  return std::make_shared<SoftmaxUnit>(saved.at("type").get<std::string>(), weights.t());
}

Fit SoftmaxUnit::named_fit(std::string type, arma::mat weights, const Samples& samples) {
  const auto unit = std::make_shared<SoftmaxUnit>(std::move(type), std::move(weights));
  return {.model = unit, .parameters = [unit, &samples] { return named_log_odds(samples, unit->weights_); }};
}

Predictions SoftmaxUnit::predict(const Inputs& inputs) const {
  return {.probabilities = softmax(linear_scores(inputs.x, weights_))};
}

Json SoftmaxUnit::save() const { return {{"type", type_}, {"weights", matrix_to_json(weights_.t())}}; }

}  // namespace moviola

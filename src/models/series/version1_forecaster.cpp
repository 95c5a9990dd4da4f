#include "models/series/version1_forecaster.hpp"

#include <nlohmann/json.hpp>

#include "numeric/matrix_json.hpp"

namespace moviola::arima {
namespace {

/// The autoregression's prediction of `values[step]`.
double carried_over(const arma::vec& ar, const arma::vec& values, arma::uword step) {
  double sum = 0;
  for (arma::uword lag = 1; lag <= std::min(ar.n_elem, step); ++lag) sum += ar[lag - 1] * values[step - lag];
  return std::abs(sum) < std::numeric_limits<double>::min() ? 0 : sum;  // Subnormal numbers are slow.
}

}  // namespace

FittedModelPtr Version1Forecaster::restore(const Json& saved, arma::uword /*inputs*/) {
  auto model = std::make_shared<Version1Forecaster>();
  model->ar = vector_from_json(saved.at("ar"));
  model->ma = vector_from_json(saved.at("ma"));
  model->mean = saved.at("mean").get<double>();
  model->sigma2 = saved.at("sigma2").get<double>();
  model->next = vector_from_json(saved.at("next"), std::max(model->ar.n_elem, model->ma.n_elem));
  model->last = vector_from_json(saved.at("last"));
  if (model->sigma2 < 0) throw InputError("the arima model's sigma2 is negative");
  return model;
}

Predictions Version1Forecaster::predict(const Inputs& inputs) const {
  const arma::uword steps = inputs.x.n_rows;
  arma::vec value(steps);
  arma::vec response(steps);  // To one shock: the psi weights of Box and Jenkins.
  for (arma::uword step = 0; step < steps; ++step) {
    value[step] = step < next.n_elem ? next[step] : carried_over(ar, value, step);
    response[step] =
        step == 0 ? 1 : carried_over(ar, response, step) + (step <= ma.n_elem ? ma[step - 1] : 0);
  }
  value += mean;
  for (arma::uword difference = last.n_elem; difference-- > 0;) {
    value = last[difference] + arma::cumsum(value);
    response = arma::cumsum(response);
  }
  return {.value = std::move(value), .sd = arma::sqrt(sigma2 * arma::cumsum(arma::square(response)))};
}

Json Version1Forecaster::save() const {
  return {{"type", "arima"},  {"ar", vector_to_json(ar)},     {"ma", vector_to_json(ma)},    {"mean", mean},
          {"sigma2", sigma2}, {"next", vector_to_json(next)}, {"last", vector_to_json(last)}};
}

}  // namespace moviola::arima

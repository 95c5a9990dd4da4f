#include "support/trained.hpp"

#include <nlohmann/json.hpp>

#include "football/football.hpp"
#include "models/registry.hpp"
#include "support/workspace.hpp"

namespace moviola::test {

Fit trained(const std::string& spec, const Samples& samples, std::uint64_t seed) {
  register_football();
  const ModelPtr model = models().make(yaml(spec));
  model->check({samples.y.n_elem, samples.x.n_cols, samples.class_count});
  return model->fit(samples, Random(seed));
}

std::string training_failure(const std::string& spec, const Samples& samples) {
  try {
    trained(spec, samples);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

FittedModelPtr reloaded(const FittedModel& model, arma::uword inputs) {
  return restore_model(Json::parse(model.save().dump()), inputs);
}

Samples drawn_samples(arma::uword rows, arma::uword inputs, double noise, std::uint64_t seed,
                      const std::function<double(const arma::rowvec&)>& signal) {
  Random random(seed);
  Samples samples;
  samples.x.set_size(rows, inputs);
  samples.x.imbue([&] { return random.normal(); });
  samples.y.set_size(rows);
  for (arma::uword row = 0; row < rows; ++row) {
    samples.y[row] = signal(samples.x.row(row)) + noise * random.normal();
  }
  return samples;
}

Samples drawn_series(arma::uword rows, const arma::vec& ar, int sums, const arma::vec& ma,
                     std::uint64_t seed) {
  constexpr arma::uword kWarmUp = 200;
  Random random(seed);
  arma::vec shocks(kWarmUp + rows);
  shocks.imbue([&] { return random.normal(); });
  arma::vec values = shocks;
  for (arma::uword step = std::max(ar.n_elem, ma.n_elem); step < values.n_elem; ++step) {
    for (arma::uword lag = 1; lag <= ar.n_elem; ++lag) values[step] += ar[lag - 1] * values[step - lag];
    for (arma::uword lag = 1; lag <= ma.n_elem; ++lag) values[step] += ma[lag - 1] * shocks[step - lag];
  }
  Samples samples;
  samples.x.set_size(rows, 0);
  samples.y = values.tail(rows);
  for (int sum = 0; sum < sums; ++sum) samples.y = arma::cumsum(samples.y);
  return samples;
}

double prediction_error(const FittedModel& model, const Samples& samples) {
  return arma::norm(model.predict(samples).value - samples.y) / std::sqrt(samples.y.n_elem);
}

}  // namespace moviola::test

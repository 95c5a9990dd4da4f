#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "numeric/matrix_json.hpp"
#include "support/paths.hpp"
#include "support/trained.hpp"
#include "support/workspace.hpp"

namespace moviola::test {

inline Fit fit_kernel_model(const std::string& model, const Samples& samples) {
  return trained(model, samples, 1);
}

inline double kernel_rmse(const Fit& fit, const Samples& test) { return prediction_error(*fit.model, test); }

/// sin(x) / x on [-10, 10].
inline Samples noisy_sinc(arma::uword rows, double noise_sd, std::uint64_t seed) {
  Random random(seed);
  Samples samples;
  samples.x = arma::vec(rows).imbue([&] { return random.uniform(-10, 10); });
  samples.y =
      arma::sin(samples.x) / samples.x + noise_sd * arma::vec(rows).imbue([&] { return random.normal(); });
  return samples;
}

/// Normal inputs, and the class that a noisy curve of the first two falls in between `cuts`.
inline Samples curved_classes(arma::uword rows, arma::uword inputs, const arma::vec& cuts,
                              std::uint64_t seed) {
  Samples samples =
      drawn_samples(rows, inputs, 0.6, seed, [](const arma::rowvec& x) { return x[0] + x[1] * x[1] / 2; });
  samples.y.transform([&](double value) { return static_cast<double>(arma::accu(cuts < value)); });
  samples.class_count = cuts.n_elem + 1;
  return samples;
}

inline double kernel_log_loss(const arma::mat& probabilities, const arma::vec& truth) {
  double sum = 0;
  for (arma::uword row = 0; row < truth.n_elem; ++row)
    sum -= std::log(probabilities(row, std::lround(truth[row])));
  return sum / truth.n_elem;
}

/// The tables and values of tests/oracles/kernel_models.py.
struct KernelOracle {
  Json values = Json::parse(std::ifstream(source_folder() / "tests/oracles/kernel_models.json"));
  Inputs fresh{.x = matrix_from_json(values["table"]["new_x"], 3)};

  /// `target` is "y", "two" or "three".
  [[nodiscard]] Samples samples(const std::string& target, bool weighted = false) const {
    Samples made;
    made.x = matrix_from_json(values["table"]["x"], 3);
    made.y = vector_from_json(values["table"][target]);
    if (target != "y") made.class_count = std::lround(made.y.max()) + 1;
    if (weighted) made.weights = vector_from_json(values["table"]["weights"]);
    return made;
  }

  static double gap(const arma::vec& found, const Json& expected) {
    return arma::abs(found - vector_from_json(expected)).max();
  }
};

}  // namespace moviola::test

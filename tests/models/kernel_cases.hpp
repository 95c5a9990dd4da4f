#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {

inline Fit fit_kernel_model(const std::string& model, const Samples& samples) {
  return models().make(yaml(model))->fit(samples, Random(1));
}

inline double kernel_rmse(const Fit& fit, const Samples& test) {
  return arma::norm(fit.model->predict(test).value - test.y) / std::sqrt(test.y.n_elem);
}

/// sin(x) / x on [-10, 10].
inline Samples noisy_sinc(arma::uword rows, double noise_sd, std::uint64_t seed) {
  Random random(seed);
  Samples samples;
  samples.x = arma::vec(rows).imbue([&] { return random.uniform(-10, 10); });
  samples.y =
      arma::sin(samples.x) / samples.x + noise_sd * arma::vec(rows).imbue([&] { return random.normal(); });
  return samples;
}

/// The long-jump table, scaled and split as the reference values say.
struct JumpOracle {
  JumpOracle(const std::filesystem::path& oracles, const std::filesystem::path& table)
      : values(Json::parse(std::ifstream(oracles))) {
    arma::mat all;
    arma::field<std::string> header;
    all.load(arma::csv_name(table.string(), header));
    all.each_row() -= arma::min(all.head_rows(900));
    all.each_row() /= arma::max(all.head_rows(900));
    train.x = all.head_rows(900).eval().head_cols(7);
    train.y = all.col(7).head(900);
    test.x = all.tail_rows(100).eval().head_cols(7);
    test.y = all.col(7).tail(100);
  }

  static constexpr double kLowCm = 145;
  static constexpr double kRangeCm = 75;
  static inline const std::map<std::string, std::string> kKernels = {
      {"rbf", "{type: rbf, gamma: 1}"},
      {"poly", "{type: polynomial, degree: 2}"},
      {"combined", "{type: combined, degree: 2, gamma: 1, rho1: 0.45, rho2: 0.55}"}};

  /// The largest difference in centimetres from a reference's first five predictions.
  static double first_five_error(const arma::vec& scaled, const Json& reference) {
    return arma::abs(kLowCm + kRangeCm * scaled.head(5) - arma::vec(reference.get<std::vector<double>>()))
        .max();
  }

  Json values;
  Samples train;
  Samples test;
};

}  // namespace moviola::test

#define JUMP_ORACLE_OR_SKIP(variable)                        \
  OUTSIDE_FILE_OR_SKIP(oracles_path, "../oracles.json");     \
  OUTSIDE_FILE_OR_SKIP(table_path, "jiangxi_women1000.csv"); \
  const JumpOracle variable(oracles_path, table_path)

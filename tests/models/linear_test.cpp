#include <gtest/gtest.h>

#include "models/registry.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

Samples planted_plane() {
  Samples samples;
  Random random(1);
  samples.x.set_size(50, 3);
  samples.x.imbue([&] { return random.normal(); });
  samples.x.col(1) = 1e6 + samples.x.col(1);
  samples.x.col(2) *= 1e-12;
  samples.y = samples.x * arma::vec{2, -3, 5e12} + 7;
  return samples;
}

std::vector<double> fitted_weights(const std::string& model, const Samples& samples) {
  return models().make(yaml(model))->fit(samples, Random(0)).figures.at("weights");
}

TEST(Linear, FindsAPlantedPlaneWhateverTheUnits) {
  const auto weights = fitted_weights("linear", planted_plane());
  EXPECT_NEAR(weights[0], 2, 1e-8);
  EXPECT_NEAR(weights[1], -3, 1e-8);
  EXPECT_NEAR(weights[2] / 1e12, 5, 1e-8);
}

TEST(Linear, SharesTheWeightOfARepeatedColumn) {
  Samples samples = planted_plane();
  samples.x.insert_cols(3, samples.x.col(0));
  const auto weights = fitted_weights("linear", samples);
  EXPECT_NEAR(weights[0], 1, 1e-8);
  EXPECT_NEAR(weights[3], 1, 1e-8);
}

TEST(Linear, RidgeSolvesThePenalisedNormalEquations) {
  const Samples samples = planted_plane();
  const arma::mat centred = samples.x.each_row() - arma::mean(samples.x);
  const arma::vec expected = arma::solve(centred.t() * centred + 4 * arma::eye(3, 3),
                                         centred.t() * (samples.y - arma::mean(samples.y)));
  const auto weights = fitted_weights("{type: linear, ridge: 4}", samples);
  for (int input = 0; input < 3; ++input) EXPECT_NEAR(weights[input], expected[input], 1e-9);
}

}  // namespace
}  // namespace moviola::test

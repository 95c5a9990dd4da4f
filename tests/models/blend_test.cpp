#include <fmt/format.h>

#include "models/registry.hpp"
#include "support/specs.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

/// The weights learned from two or three members whose held-out predictions are the samples' inputs.
std::vector<double> blend_weights(const Samples& samples) {
  const arma::uword members = samples.x.n_cols / std::max<arma::uword>(samples.class_count, 1);
  const Fit fit = trained(fmt::format("{{type: blend, learn_weights: true, models: [tree, tree{}]}}",
                                      members == 3 ? ", tree" : ""),
                          samples);
  EXPECT_EQ(fit.cap_reached, "");
  std::vector<double> weights{fit.figures.at("weight_tree").at(0), fit.figures.at("weight_tree_2").at(0)};
  if (members == 3) weights.push_back(fit.figures.at("weight_tree_3").at(0));
  return weights;
}

TEST(LearnedBlend, FindsTheMixtureAndGivesNoWeightBelowZero) {
  const auto mixed = [](double first, double second) {
    return drawn_samples(5000, 3, 0.1, 1,
                         [=](const arma::rowvec& x) { return first * x[0] + second * x[1]; });
  };
  EXPECT_THAT(blend_weights(mixed(0.7, 0.3)), are_near({0.7, 0.3, 0}, 0.005));
  EXPECT_THAT(blend_weights(mixed(1.5, -0.5)), are_near({1, 0, 0}));
}

TEST(LearnedBlend, CopesWithAMemberThatIsPerfectOrWildlyWrong) {
  Samples samples = drawn_samples(5000, 3, 0.1, 1, [](const arma::rowvec& x) { return (x[0] + x[1]) / 2; });
  samples.x.col(2) *= 1e9;
  EXPECT_THAT(blend_weights(samples), are_near({0.5, 0.5, 0}, 0.005));
  samples.y = samples.x.col(1);
  EXPECT_THAT(blend_weights(samples), are_near({0, 1, 0}));
}

TEST(LearnedBlend, MinimisesTheWeightedLogLoss) {
  // One member is sure of each class, so the best weights are the classes' shares.
  Samples samples;
  samples.class_count = 2;
  samples.x = arma::repmat(arma::rowvec{1, 0, 0, 1}, 4000, 1);
  samples.y = arma::repmat(arma::vec{0, 0, 0, 1}, 1000, 1);
  EXPECT_THAT(blend_weights(samples), are_near({0.75, 0.25}, 0.001));
  samples.weights = arma::repmat(arma::vec{0.2, 0.2, 0.2, 3.4}, 1000, 1);
  EXPECT_THAT(blend_weights(samples), are_near({0.15, 0.85}, 0.001));
}

class Blends : public SpecTest {
 protected:
  Blends() {
    Random random(1);
    write("d.csv", table_text("x,y,noise,side", 150, [&](int) {
            const double x = random.normal();
            const double y = 2 * x + random.normal();
            return fmt::format("{},{},{},{}", x, y, random.normal(), y > 0 ? "up" : "down");
          }));
  }
  static std::string predicting(const std::string& target) {
    return fmt::format("dataset: {{path: d.csv, target: {}}}\nfeatures: [x]\npredictions: true\n", target);
  }
};

TEST_F(Blends, LearnFromRowsThatTheMembersDidNotFit) {
  // On its own training rows this tree is perfect.
  run(predicting("noise") +
      "model: {type: blend, learn_weights: true, models: [mean, {type: tree, min_leaf: 1, complexity: 0}]}");
  EXPECT_GT(summary("weight_mean").at(0), 0.8);
}

TEST_F(Blends, SaveTheWeightsThatTheyLearned) {
  run(predicting("side") +
      "split: training\nsave: all\nmodel: {type: blend, learn_weights: true, models: [frequencies, "
      "{label: line, type: logistic}]}");
  EXPECT_GT(summary("weight_line").at(0), 0.8);
  EXPECT_EQ(predicted(read("d.csv"), "p_up"), predictions("p_up"));
}

TEST_F(Blends, AreTheWeightedMeanOfTheirModels) {
  const auto chances = [&](const std::string& model) {
    run(predicting("side") + "model: " + model);
    return arma::vec(predictions("p_up"));
  };
  const arma::vec expected = 0.75 * chances("logistic") + 0.25 * chances("frequencies");
  EXPECT_LT(
      arma::abs(chances("{type: blend, models: [logistic, frequencies], weights: [3, 1]}") - expected).max(),
      1e-15);
}

TEST_F(Blends, PassOnTheirModelsCap) {
  run(predicting("y") +
      "model: {type: blend, models: [mean, {type: gradient_boosting, rounds: 2, early_stopping: true}]}");
  EXPECT_EQ(csv("results/s/runs.csv").at(0).at("status"), "iteration_cap");
}

TEST_F(Blends, RefuseWhatCannotBeAveraged) {
  for (const auto& [options, cause] : std::map<std::string, std::string>{
           {"models: []", "needs a list"},
           {"models: [mean, logistic]", "cannot mix"},
           {"models: [mean, linear], weights: [1]", "one weight for each"},
           {"models: [mean], weights: [0]", "above 0"},
           {"models: [mean], weights: [1], learn_weights: true", "not both"},
           {"models: [mean], folds: 3", "needs 'learn_weights: true'"},
           {"models: [{type: blend, models: [mean]}]", "cannot hold a blend"}}) {
    EXPECT_THAT(refusal(predicting("y") + "model: {type: blend, " + options + "}"), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace moviola::test

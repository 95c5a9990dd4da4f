#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

class Metrics : public testing::Test, public Workspace {
 protected:
  /// Scores the column `guess` as the prediction of `truth`.
  Outcome score_guesses(const std::string& rows, const std::string& metrics) {
    write("d.csv", "guess,truth\n" + rows);
    write("s.yaml",
          "dataset: {path: d.csv, target: truth}\nmodel: {type: fixed_weights, weights: [1, 0]}\n"
          "split: {type: file, path: d.csv}\nmetrics: " +
              metrics);
    return runner("s.yaml");
  }
  double figure(const std::string& name) { return std::stod(csv("results/s/summary.csv").at(0).at(name)); }
};

// The worked example of scikit-learn's regression metrics.
TEST_F(Metrics, AgreeWithScikitLearn) {
  score_guesses("2.5,3\n0,-0.5\n2,2\n8,7\n", "[mse, rmse, mae, r2, mape]");
  EXPECT_DOUBLE_EQ(figure("mse"), 0.375);
  EXPECT_DOUBLE_EQ(figure("rmse"), std::sqrt(0.375));
  EXPECT_DOUBLE_EQ(figure("mae"), 0.5);
  EXPECT_NEAR(figure("r2"), 0.9486081, 1e-7);
  EXPECT_NEAR(figure("mape"), 32.738095, 1e-6);
}

TEST_F(Metrics, HitsRoundHalfUpAndClip) {
  score_guesses("1.5,2\n2.5,2\n-4,1\n9,3\n1.49,1\n", "[hits, accuracy]");
  EXPECT_EQ(figure("hits"), 4);
  EXPECT_EQ(figure("accuracy"), 0.8);
}

TEST_F(Metrics, MapeIsUndefinedForAZeroTarget) {
  const Outcome outcome = score_guesses("1,1\n1,0\n1,2\n", "[mape, mae]");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(csv("results/s/summary.csv").at(0).at("mape"), "");
  EXPECT_THAT(outcome.out, testing::HasSubstr("1 of 3 test targets is zero"));
}

TEST_F(Metrics, FoldsArePooledBeforeTheyAreScored) {
  score_guesses("1000000002,1000000001\n1000000002,1000000002\n1000000001,1000000006\n", "[rmse, r2]");
  ASSERT_EQ(runner("s.yaml --set split=leave_one_out").status, 0);
  EXPECT_DOUBLE_EQ(figure("rmse"), std::sqrt(26.0 / 3));
  EXPECT_NEAR(figure("r2"), 1 - 26.0 / 14, 1e-9);
}

TEST_F(Metrics, ProbabilitiesAreScoredAsDefined) {
  write("train.csv", "result\nH\nH\nH\nH\nH\nD\nD\nD\nA\nA\n");
  write("test.csv", "result\nH\nA\n");
  write(
      "s.yaml",
      "dataset: {path: train.csv, target: result, classes: [H, D, A]}\nsplit: {type: file, path: test.csv}\n"
      "model: frequencies\nmetrics: [rps, log_loss, brier, accuracy]");
  ASSERT_EQ(runner("s.yaml").status, 0);
  // The forecast is 0.5, 0.3, 0.2.
  EXPECT_NEAR(figure("rps"), ((0.25 + 0.04) / 2 + (0.25 + 0.64) / 2) / 2, 1e-12);
  EXPECT_NEAR(figure("log_loss"), -std::log(0.5 * 0.2) / 2, 1e-12);
  EXPECT_NEAR(figure("brier"), (0.38 + 0.98) / 2, 1e-12);
  EXPECT_EQ(figure("accuracy"), 0.5);
}

TEST_F(Metrics, LeastSquaresMatchesScikitLearnAndR) {
  OUTSIDE_FILE_OR_SKIP(oracle_file, "../oracles.json");
  OUTSIDE_FILE_OR_SKIP(women, "jiangxi_women1000.csv");
  OUTSIDE_FILE_OR_SKIP(hills, "hills.csv");
  const auto oracles = nlohmann::json::parse(read(oracle_file));
  const double tolerance = oracles["linear"]["tolerance"];
  const auto expect_weights = [&](const std::string& dataset, const nlohmann::json& expected) {
    write("w.yaml", "model: linear\nsave: all\ndataset: " + dataset);
    ASSERT_EQ(runner("w.yaml").status, 0);
    const auto weights = nlohmann::json::parse(read("results/w/models/cell-1.json"))["model"]["weights"];
    ASSERT_EQ(weights.size(), expected.size());
    for (std::size_t at = 0; at < weights.size(); ++at)
      EXPECT_NEAR(weights[at], expected[(at + 1) % weights.size()], tolerance);
  };
  expect_weights("{target: time, path: '" + hills.string() + "'}", oracles["linear"]["hills"]["coef"]);
  expect_weights("{target: jump_cm, first: 900, path: '" + women.string() + "'}",
                 oracles["linear"]["jiangxi"]["coef"]);

  write("s.yaml", "dataset: {target: jump_cm, path: '" + women.string() +
                      "'}\nmodel: linear\n"
                      "split: {type: holdout, test: 0.1, shuffle: false}\nmetrics: [rmse, mape]");
  for (const auto& [model, expected] : {std::pair("linear", oracles["linear"]["jiangxi"]),
                                        std::pair("mean", oracles["inputs"]["mean_baseline"])}) {
    ASSERT_EQ(runner(std::string("s.yaml --set model=") + model).status, 0);
    EXPECT_NEAR(figure("rmse"), expected["rmse"], tolerance);
    EXPECT_NEAR(figure("mape"), expected["mape"], tolerance);
  }
}

}  // namespace
}  // namespace moviola::test

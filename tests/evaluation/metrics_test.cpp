#include <gmock/gmock.h>

#include <cmath>

#include "support/workspace.hpp"

namespace moviola::test {
namespace {

class Metrics : public testing::Test, public Workspace {
 protected:
  /// Scores the column `guess` as the prediction of `truth`.
  Outcome score_guesses(const std::string& rows, const std::string& metrics) {
    write("d.csv", "guess,truth\n" + rows);
    write("test.csv", "guess,truth\n" + rows + "\n");
    write("s.yaml",
          "dataset: {path: d.csv, target: truth}\nmodel: {type: fixed_weights, weights: [1, 0]}\n"
          "split: {type: file, path: test.csv}\nmetrics: " +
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

}  // namespace
}  // namespace moviola::test

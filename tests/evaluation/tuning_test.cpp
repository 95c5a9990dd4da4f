#include <fmt/format.h>
#include <gmock/gmock.h>

#include "evaluation/tuning/search.hpp"
#include "support/cohort.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

double best_of_search(const std::string& search) {
  double best = 1e9;
  const auto bowl = [&](const Point& point) {
    EXPECT_THAT(point, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    const double loss = std::hypot(point[0] - 0.31, point[1] - 0.98);
    best = std::min(best, loss);
    return loss;
  };
  searches().make(yaml(search)).run({{0, 0}, bowl, [] {}}, Random(1));
  return best;
}

TEST(Searching, EachFindsTheBottomOfABowlWithinItsResolution) {
  EXPECT_NEAR(best_of_search("{type: grid, points: 11}"), std::hypot(0.01, 0.02), 1e-12);
  EXPECT_LT(best_of_search("{type: random, samples: 1000}"), 0.06);
  EXPECT_LT(best_of_search("{type: swarm, particles: 20, iterations: 50}"), 0.002);
}

class Tuning : public testing::Test, public Workspace {
 protected:
  std::vector<CsvRow> runs(const std::string& rest) {
    write("s.yaml", kCohortSpec + rest);
    const Outcome outcome = runner("s.yaml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return csv("results/s/runs.csv");
  }

  /// The table with the targets from a line on replaced by those of another cohort.
  static std::string with_other_targets(const std::string& table, std::size_t from_row) {
    const auto rows = parse_csv(table);
    const auto others = parse_csv(cohort_csv(static_cast<int>(rows.size()), 99));
    std::string changed = "height,vital,sprint,club,jump\n";
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const CsvRow& row = rows[at];
      changed += fmt::format("{},{},{},{},{}\n", row.at("height"), row.at("vital"), row.at("sprint"),
                             row.at("club"), (at < from_row ? row : others[at]).at("jump"));
    }
    return changed;
  }
};

TEST_F(Tuning, ChoosesWhatPredictsBestAndShowsIt) {
  write("cohort.csv", cohort_csv(100));
  for (const CsvRow& run : runs("features: {tune: [[vital], [height, vital, sprint]]}\n"
                                "model: {tune: [mean, {type: linear, ridge: {tune: [1e9, 0.01]}}]}")) {
    EXPECT_EQ(run.at("features"), "[height, vital, sprint]");
    EXPECT_EQ(run.at("model"), "{type: linear, ridge: 0.01}");
  }
}

TEST_F(Tuning, AStageHoldsOtherKeysAndPassesOnItsChoice) {
  write("cohort.csv", cohort_csv(100));
  // With the ridge held huge every feature set predicts the mean, so the first of the list wins the tie.
  const std::string spec =
      "features: {tune: [[vital], [height, vital, sprint]]}\nsplit: holdout\n"
      "model: {type: linear, ridge: {tune: [1e300, 0.01]}}\n";
  const CsvRow held = runs(spec + "tuning: {stages: [{keys: [features], hold: {ridge: 1e300}}]}").at(0);
  EXPECT_EQ(held.at("features"), "[vital]");
  EXPECT_EQ(held.at("model.ridge"), "0.01");
  EXPECT_EQ(runs(spec).at(0).at("features"), "[height, vital, sprint]");
}

TEST_F(Tuning, TestTargetsChangeNoFittedStepAndNoTunedValue) {
  const std::string spec =
      "split: {type: holdout, test: 0.25, shuffle: false}\npredictions: true\ntarget_scaling: minmax\n"
      "preprocess: [impute, {type: pca, components: {tune: [2, 3, 4]}}, minmax]\n"
      "model: {type: rvm, kernel: {type: rbf, gamma: {tune: {log: [0.01, 10]}}}}\n"
      "tuning: {search: {type: swarm, particles: 4, iterations: 3}}";
  write("cohort.csv", cohort_csv(80));
  const CsvRow before = runs(spec).at(0);
  const auto predicted_before = csv("results/s/predictions.csv");
  write("cohort.csv", with_other_targets(cohort_csv(80), 60));
  const CsvRow after = runs(spec).at(0);
  const auto predicted_after = csv("results/s/predictions.csv");

  EXPECT_NE(before.at("rmse"), after.at("rmse"));
  for (const char* key : {"model.kernel.gamma", "preprocess.1.components", "log_marginal_likelihood"}) {
    EXPECT_EQ(before.at(key), after.at(key));
  }
  ASSERT_EQ(predicted_before.size(), 20);
  for (std::size_t row = 0; row < 20; ++row) {
    EXPECT_EQ(predicted_before[row].at("prediction"), predicted_after.at(row).at("prediction"));
    EXPECT_EQ(predicted_before[row].at("sd"), predicted_after.at(row).at("sd"));
  }
}

TEST_F(Tuning, APipelineThatCouldMemoriseScoresAtChanceOnRandomLabels) {
  Random random(3);
  std::string table = "a,b,c,jump\n";
  for (int row = 0; row < 300; ++row) {
    table += fmt::format("{},{},{},{}\n", random.normal(), random.normal(), random.normal(),
                         random.below(4) == 0 ? 1 : 0);
  }
  write("cohort.csv", table);
  runs(
      "resample: repeat_minority\npreprocess: [pca]\nmetrics: [r2]\n"
      "model: {type: svr, c: 100, kernel: {type: rbf, gamma: {tune: [1, 30]}}}");
  EXPECT_LT(std::stod(csv("results/s/summary.csv").at(0).at("r2")), 0.02);
}

}  // namespace
}  // namespace moviola::test

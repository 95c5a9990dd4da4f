#include <cmath>

#include "run/sweep_fixture.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

TEST_F(Sweep, TheSummaryFollowsFromThePredictions) {
  succeed("runner s.yaml");
  std::vector<double> squared_error(4);
  for (const CsvRow& row : csv("results/s/predictions.csv")) {
    const double error = std::stod(row.at("prediction")) - std::stod(row.at("truth"));
    if (row.at("model.restarts") == "2") squared_error.at(std::stoi(row.at("repeat")) - 1) += error * error;
  }
  double sum = 0;
  double sum_of_squares = 0;
  for (const double value : squared_error) {
    sum += std::sqrt(value / 60);
    sum_of_squares += value / 60;
  }
  const CsvRow cell = csv("results/s/summary.csv").at(1);
  EXPECT_NEAR(std::stod(cell.at("rmse")), sum / 4, 1e-10);
  EXPECT_NEAR(std::stod(cell.at("rmse_sd")), std::sqrt((sum_of_squares - sum * sum / 4) / 3), 1e-10);
}

TEST_F(Sweep, AMissingValueStopsItUnlessTheSpecDropsOrImputes) {
  write("cohort.csv", cohort_csv(60) + "170,NA,9,north,180\n");
  const std::string grid =
      "s.yaml --set model=linear --set 'features={sweep: [[height], [height, vital]]}' --set expect=[]";
  EXPECT_THAT(runner(grid).err, HasSubstr("cohort.csv:62: column 'vital' has no value"));
  succeed("runner s.yaml --set 'features=[height, sprint]'");
  succeed("runner " + grid + " --set preprocess=[impute]");
  EXPECT_EQ(csv("results/s/predictions.csv").size(), 2 * 4 * 61);
  // Both cells lose the row, so that they are still tested on the same splits.
  EXPECT_THAT(runner(grid + " --set dataset.missing=drop").out, HasSubstr("Dropped 1 of 61 rows"));
  EXPECT_EQ(csv("results/s/predictions.csv").size(), 2 * 4 * 60);
}

TEST_F(Sweep, ALabelThatLooksLikeAFormulaStaysText) {
  succeed(
      "runner s.yaml --set 'model={sweep: [{label: =1+1, type: linear}, {label: \"a,\\\"b\", type: lms}]}'");
  const auto cells = csv("results/s/summary.csv");
  EXPECT_EQ(cells.at(0).at("model"), "'=1+1");
  EXPECT_EQ(cells.at(1).at("model"), "a,\"b");
}

TEST_F(Sweep, SeveralSpecsGetAFolderEach) {
  write("t.yaml", "extends: s.yaml\nmodel: linear");
  succeed("runner s.yaml t.yaml --out both && runner report both/s both/t --out both.html");
  EXPECT_EQ(csv("both/s/summary.csv").size(), 3);
  EXPECT_EQ(csv("both/t/summary.csv").size(), 1);
  EXPECT_EQ(runner("s.yaml s.yaml").status, 2);
}

}  // namespace
}  // namespace moviola::test

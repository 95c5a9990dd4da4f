#include <gmock/gmock.h>

#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// Two models with errors of exactly 1 and 2 on every row.
class Verdicts : public testing::Test, public Workspace {
 protected:
  std::string verdict(const std::string& expectation) {
    write("d.csv", "x,y\n1,1\n2,2\n3,3\n");
    write("s.yaml",
          "dataset: {path: d.csv, target: y}\nsplit: leave_one_out\nrepeats: 2\nmetrics: [mae, rps]\n"
          "model: {sweep: [{label: near, type: fixed_weights, weights: [1, 1]},\n"
          "                {label: far, type: fixed_weights, weights: [1, 2]}]}\nexpect: [{" +
              expectation + "}]");
    const Outcome outcome = runner("s.yaml --junit junit.xml");
    std::string found = csv("results/s/checks.csv").at(0).at("verdict");
    const bool passes = found == "holds" || found == "differs";
    EXPECT_EQ(outcome.status, passes ? 0 : 1) << outcome.err;
    EXPECT_EQ(read("junit.xml").find("<failure") == std::string::npos, passes);
    return found;
  }
};

TEST_F(Verdicts, EachRuleCanHoldAndCanFail) {
  const std::vector<std::pair<std::string, std::string>> holding_and_failing{
      {"mae, where: {model: near}, value: 1.1, tolerance: 0.1",
       "mae, where: {model: near}, value: 1.11, tolerance: 0.1"},
      {"mae, where: {model: far}, value: 2, interval: 0.9",
       "mae, where: {model: far}, value: 2.01, interval: 0.9"},
      {"mae, below: 2.5", "mae, below: 2"},
      {"mae, above: 0.5, below: 3, share: 1", "mae, above: 1.5, below: 3"},
      {"mae, over: mean, value: 1.5, tolerance: 0", "mae, value: 1.5, tolerance: 0"},
      {"mae, where: {model: near}, beats: {model: far}", "mae, where: {model: far}, beats: {model: near}"},
      {"mae, where: {model: far}, ratio_to: {model: near}, above: 1.9",
       "mae, where: {model: near}, ratio_to: {model: far}, above: 1"},
      {"predictions, where: {model: near}, value: [2, 3, 4], tolerance: 0",
       "predictions, value: [2, 3, 4], tolerance: 0"},
      {"labels, where: {model: near}, value: [2, 3, 2], tolerance: 0",
       "labels, where: {model: near}, value: [2, 3], tolerance: 0"},
  };
  for (const auto& [holding, failing] : holding_and_failing) {
    EXPECT_EQ(verdict("metric: " + holding), "holds") << holding;
    EXPECT_EQ(verdict("metric: " + failing), "FAILS") << failing;
  }
}

TEST_F(Verdicts, DiffersPassesOnlyWhileTheFigureIsDefinedAndDoesNotHold) {
  EXPECT_EQ(verdict("metric: mae, below: 0.5, differs: too large"), "differs");
  EXPECT_EQ(verdict("metric: mae, below: 5, differs: too large"), "UNEXPECTEDLY HOLDS");
  EXPECT_EQ(verdict("metric: rps, below: 5, differs: too large"), "FAILS");
}

}  // namespace
}  // namespace moviola::test

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "support/workspace.hpp"

namespace moviola::test {
namespace {

TEST(Quiniela, MediansMatchAnIndependentRerunAndElevenOfTwelveFiguresHold) {
  const Workspace work;
  const Outcome outcome = work.runner("\"$SOURCE\"/configs/prueba{1,2,3}.yaml");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  using Medians = std::array<double, 4>;  // Of 4,000 seeds, for 26, 20, 10 and 6 inputs.
  const Medians balanced{1.053, 0.725, 0.250, 0.289};
  std::map<std::string, int> holding;
  for (const auto& [name, medians] : std::map<std::string, Medians>{
           {"prueba1", {1.864, 1.157, 0.272, 0.207}}, {"prueba2", balanced}, {"prueba3", balanced}}) {
    const auto runs = work.csv("results/" + name + "/runs.csv");
    for (std::size_t cell = 0; cell < 4; ++cell) {
      std::vector<double> errors(1000);
      for (std::size_t repeat = 0; repeat < 1000; ++repeat) {
        errors[repeat] = std::stod(runs.at(1000 * cell + repeat).at("validation_error"));
      }
      std::ranges::sort(errors);
      EXPECT_NEAR(errors[500], medians.at(cell), 0.03 * medians.at(cell)) << name << " " << cell;
    }
    for (const CsvRow& check : work.csv("results/" + name + "/checks.csv")) {
      if (check.at("where").starts_with("features") && check.at("verdict") == "holds")
        ++holding[check.at("metric")];
    }
  }
  EXPECT_EQ(holding, (std::map<std::string, int>{{"hits", 11}, {"validation_error", 11}, {"weights", 12}}));
}

TEST(Quiniela, ThePublishedWeightsGiveAll80PredictionsOfTheFirstTwoTests) {
  const Workspace work;
  ASSERT_EQ(work.runner("\"$SOURCE\"/configs/quiniela-weights.yaml --out .").status, 0);
  const auto checks = work.csv("checks.csv");
  for (std::size_t at = 0; at < 8; ++at) EXPECT_EQ(checks.at(at).at("rule"), "10 of 10 equal");
}

TEST(Quiniela, AnotherPublishedValueOrLearningRateFailsTheRun) {
  const Workspace work;
  for (const std::string change : {"expect.0.value=0.7", "model.learning_rate=0.0005"}) {
    const Outcome outcome = work.runner("\"$SOURCE\"/configs/prueba2.yaml --set " + change);
    EXPECT_EQ(outcome.status, 1) << change;
    EXPECT_THAT(outcome.out, testing::HasSubstr("FAILS"));
  }
}

TEST(Quiniela, OneThreadAndTwoWriteTheSameBytes) {
  const Workspace work;
  EXPECT_EQ(work.shell("for jobs in 1 2; do runner \"$SOURCE\"/configs/prueba2.yaml --jobs $jobs --out $jobs "
                       "|| exit; done\n"
                       "for file in runs summary checks; do cmp {1,2}/$file.csv || exit; done")
                .status,
            0);
}

}  // namespace
}  // namespace moviola::test

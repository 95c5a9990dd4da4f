// The tree models through the command line.

#include <fmt/format.h>

#include <cmath>

#include "core/random.hpp"
#include "support/specs.hpp"

namespace moviola::test {
namespace {

class TreeSpecs : public SpecTest {
 protected:
  /// `y` follows the club, the input `x` and whether it is missing. `coin` follows nothing.
  TreeSpecs() {
    Random random(1);
    write("d.csv", table_text("x,z,club,y,coin", 300, [&](int) {
            const double x = random.normal();
            const std::size_t club = random.below(6);
            const bool missing = random.below(5) == 0;
            return fmt::format("{},{},club{},{},{}", missing ? "" : fmt::to_string(x), random.normal(), club,
                               (missing ? 5 : x) + 3.0 * (club % 2) + 0.1 * random.normal(),
                               random.below(2) == 0 ? "heads" : "tails");
          }));
  }
  static std::string predicting(const std::string& target) {
    return fmt::format("dataset: {{path: d.csv, target: {}}}\nfeatures: [x, z, club]\n", target);
  }

  const std::string all_three_ =
      "model: {sweep: [tree, {type: random_forest, trees: 50}, {type: gradient_boosting, learning_rate: 0.2, "
      "max_bin: 32}]}\n";
};

TEST_F(TreeSpecs, TakeCategoriesAndMissingValuesAsTheyAre) {
  run(predicting("y") + all_three_ + "metrics: [r2]\nsave: all");
  EXPECT_THAT(summary("r2"), testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(0.9))));
  EXPECT_THAT(predicted("x,z,club\n,0,club1\n0,0,club2\n"), are_near({8, 0}, 0.5));
}

TEST_F(TreeSpecs, ScoreAsChanceOnRandomLabels) {
  run(predicting("coin") + all_three_ + "metrics: [accuracy, log_loss]");
  EXPECT_THAT(summary("accuracy"), are_near({0.5, 0.5, 0.5}, 3 * std::sqrt(0.25 / 300)));
  EXPECT_THAT(summary("log_loss"), are_near(std::vector(3, std::log(2)), 0.03));
}

TEST_F(TreeSpecs, GiveTheSameBytesForAnyJobs) {
  const std::string spec = predicting("y") + R"(predictions: true
repeats: 2
model:
  sweep:
    - tree
    - {type: random_forest, trees: 10, extra_trees: {sweep: [false, true]}}
    - {type: gradient_boosting, max_bin: 16, rounds: {sweep: [60, 10, 30]}, early_stopping: {sweep: [false, true]}}
)";
  run(spec, "--jobs 1 --out one");
  run(spec, "--jobs 4 --out four");
  for (const std::string file : {"runs.csv", "predictions.csv"}) {
    EXPECT_TRUE(read("one/" + file) == read("four/" + file)) << file;
  }
}

TEST_F(TreeSpecs, ACellOfASweepOverRoundsIsWhatItIsAlone) {
  const std::string spec = predicting("y") + "model: {type: gradient_boosting, max_bin: 16, rounds: ";
  run(spec + "40}");
  const double alone = summary("rmse").at(0);
  run(spec + "{sweep: [10, 40, 90]}}", "--fresh");
  EXPECT_EQ(summary("rmse").at(1), alone);
}

TEST_F(TreeSpecs, TuneByTheOutOfBagError) {
  const std::string spec = predicting("y") +
                           "tuning: {metric: out_of_bag_error}\nmodel: {type: random_forest, trees: 30, "
                           "min_leaf: {tune: [100, 1]}";
  run(spec + "}");
  EXPECT_THAT(numbers_in(csv("results/s/runs.csv"), "model.min_leaf"), testing::ElementsAre(1, 1, 1, 1, 1));
  EXPECT_THAT(refusal(spec + ", extra_trees: true}"), testing::HasSubstr("out_of_bag_error"));
}

}  // namespace
}  // namespace moviola::test

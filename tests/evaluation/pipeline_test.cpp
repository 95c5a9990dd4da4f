#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/random.hpp"
#include "support/specs.hpp"

namespace moviola::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Pipelines : public SpecTest {
 protected:
  /// y is 100 + 2 a - 3 b, with noise.
  void write_plane(const std::string& file, int rows, double unit = 1) {
    Random random(rows);
    write(file, table_text("a,b,y", rows, [&](int) {
            const double a = 10 + random.normal();
            const double b = random.normal();
            return fmt::format("{},{},{}", a * unit, b, 100 + 2 * a - 3 * b + 0.3 * random.normal());
          }));
  }

  const std::string data_ = "dataset: {path: d.csv, target: y}\n";
  const std::string on_file_ = data_ + "split: {type: file, path: test.csv}\npredictions: true\n";
};

TEST_F(Pipelines, RoundingNoiseIsNoSignal) {
  write("d.csv", "c,x,y\n0.3,1,1.1\n0.30000000000000004,2,1.9\n0.3,3,3.1\n0.30000000000000004,4,3.9\n");
  for (const char* steps :
       {"[]", "[standardize]", "[minmax]", "[pca]", "[{type: pca, standardize: false}]"}) {
    run(data_ + "model: linear\nsplit: leave_one_out\nsave: all\npreprocess: " + steps);
    EXPECT_THAT(predicted("c,x\n0.31,2.5\n"), are_near({2.5})) << steps;
  }
}

TEST_F(Pipelines, AnOrderedModelDoesNotGuessTheOrderOfWords) {
  write("d.csv", table_text("x,y", 60, [](int row) {
          return fmt::format("{},{}", row % 30 + 0.5, row % 30 < 10 ? "low" : row % 30 < 20 ? "mid" : "high");
        }));
  EXPECT_THAT(refusal(data_ + "model: ordered_logistic"), HasSubstr("list them under 'dataset.classes'"));
  run("dataset: {path: d.csv, target: y, classes: [low, mid, high]}\nmodel: ordered_logistic");
  EXPECT_GT(summary("accuracy").at(0), 0.85);
}

TEST_F(Pipelines, AFeatureOfAnySizeGivesTheSameFit) {
  const std::string spec = data_ + "model: {sweep: [svr, {type: mlp, epochs: 20}, linear]}";
  write_plane("d.csv", 60);
  run(spec);
  const std::vector<double> ordinary = summary("rmse");
  for (const double unit : {1e160, 1e-300}) {
    write_plane("d.csv", 60, unit);
    run(spec);
    EXPECT_THAT(summary("rmse"), are_near(ordinary, 1e-3)) << unit;
  }
}

TEST_F(Pipelines, EachMemberOfABlendPredictsAsItDoesAlone) {
  write_plane("d.csv", 60);
  write_plane("test.csv", 9);
  std::vector<std::vector<double>> alone;
  const std::vector<std::string> members{"{type: fixed_weights, weights: [2, -3, 100]}", "svr",
                                         "{type: mlp, epochs: 5}"};
  for (const std::string& member : members) {
    run(on_file_ + "model: " + member);
    alone.push_back(predictions());
  }
  const std::string blend =
      fmt::format("save: all\nmodel: {{type: blend, models: [{}], weights: ", fmt::join(members, ", "));
  for (std::size_t at = 0; at < members.size(); ++at) {
    run(on_file_ + blend + fmt::format("[{:d}, {:d}, {:d}]}}", at == 0, at == 1, at == 2));
    EXPECT_EQ(predictions(), alone[at]);
    EXPECT_EQ(predicted(read("test.csv")), alone[at]);
  }
}

TEST_F(Pipelines, ACellIsTheSameWhetherOrNotABlendSharesItsFits) {
  write_plane("d.csv", 60);
  const std::string cell = "{type: mlp, epochs: 5}";
  run(data_ + "repeats: 2\nmodel: " + cell);
  const double alone = summary("rmse").at(0);
  run(data_ +
          fmt::format(
              "repeats: 2\nmodel: {{sweep: [{{type: blend, models: [{0}, mean], weights: [1, 0]}}, {0}]}}",
              cell),
      "--fresh");
  EXPECT_THAT(summary("rmse"), ElementsAre(alone, alone));
}

TEST_F(Pipelines, UnderATestFileTheSavedModelIsTheOneThatWasScored) {
  write_plane("d.csv", 40);
  write_plane("test.csv", 9);
  run(on_file_ +
      "save: all\nshuffle: true\ntuning: {search: {type: random, samples: 3}}\nmodel: {type: mlp, epochs: 9, "
      "learning_rate: {tune: {log: [1e-3, 0.1]}}}");
  EXPECT_EQ(predicted(read("test.csv")), predictions());
}

TEST_F(Pipelines, TheOrderOfTunedKeysChangesNothing) {
  write_plane("d.csv", 40);
  const std::string spec = data_ + "tuning: {search: {type: random, samples: 3}}\nmodel: {type: svr, ";
  const std::string cost = "c: {tune: {log: [0.1, 100]}}";
  const std::string tube = "epsilon: {tune: {log: [0.01, 1]}}";
  run(spec + cost + ", " + tube + "}");
  const std::vector<double> first = summary("rmse");
  run(spec + tube + ", " + cost + "}", "--fresh");
  EXPECT_EQ(summary("rmse"), first);
}

TEST_F(Pipelines, TheOneStandardErrorRuleTakesTheSimplestValueThatIsNearlyBest) {
  write_plane("d.csv", 60);
  const std::string spec =
      data_ +
      "split: training\nmodel: {type: linear, ridge: {tune: [0.001, 1000, 0.6]}}\ntuning: {folds: 10, rule: ";
  run(spec + "best}");
  EXPECT_THAT(summary("model.ridge"), ElementsAre(0.001));
  run(spec + "one_standard_error}");
  EXPECT_THAT(summary("model.ridge"), ElementsAre(0.6));
}

TEST_F(Pipelines, AMetricWithNoBetterSideIsNotTunedOn) {
  write_plane("d.csv", 40);
  const std::string spec =
      data_ +
      "metrics: [prediction]\nmodel: {type: fixed_weights, weights: {tune: [[0, 0, 0], [2, -3, 100]]}}\n";
  run(spec);
  EXPECT_GT(summary("prediction").at(0), 100);
  EXPECT_THAT(refusal(spec + "tuning: {metric: prediction}"), HasSubstr("no better side"));
}

TEST_F(Pipelines, ATestFileMustHaveEveryFeatureAndMayLackSomeTargets) {
  write_plane("d.csv", 40);
  write("test.csv", "a,y\n10,120\n");
  EXPECT_THAT(refusal(on_file_ + "model: linear\npreprocess: [impute]"),
              HasSubstr("test.csv: the test rows lack the column 'b'"));
  write("test.csv", "a,b,y\n10,0,123\n10,0,\n10,0,116\n");
  EXPECT_THAT(run(on_file_ + "model: {type: fixed_weights, weights: [2, -3, 100]}"),
              HasSubstr("1 of 3 test rows have no target"));
  EXPECT_THAT(summary("mae"), are_near({3.5}));
  EXPECT_EQ(predictions().size(), 3);
}

TEST_F(Pipelines, OnlyCellsTestedOnTheSameRowsHaveABest) {
  write_plane("d.csv", 40);
  const std::string best = "model: linear\nsave: {best: rmse}\ndataset: {path: d.csv, ";
  EXPECT_THAT(refusal(best + "target: {sweep: [y, a]}}"), HasSubstr("no cell is best"));
  EXPECT_THAT(refusal(best + "target: y}\nsplit: {type: kfold, stratify: false, folds: {sweep: [2, 10]}}"),
              HasSubstr("no cell is best"));
  EXPECT_THAT(refusal(best + "target: y, where: {b: {above: {sweep: [0, -9]}}}}"),
              HasSubstr("no cell is best"));
  run(best + "target: y, columns: {sweep: [[a], [a, b]]}}");
  EXPECT_THAT(read("results/s/models/best.json"), HasSubstr("dataset.columns=[a, b]"));
}

TEST_F(Pipelines, ClassifiersAndModelsOfNumbersAreScoredFairlyTogether) {
  Random random(4);
  write("d.csv", table_text("x,y", 300, [&](int) {
          const double x = random.normal();
          return fmt::format("{:.3f},{:d}", x, x + random.normal() > 0);
        }));
  run(data_ + "model: {sweep: [mean, linear, logistic]}");
  EXPECT_NEAR(summary("rmse").at(2), summary("rmse").at(1), 0.01);
  EXPECT_NEAR(summary("accuracy").at(2), summary("accuracy").at(1), 0.02);
  const std::string starter = runner("init d.csv --target y").out;
  EXPECT_THAT(starter, HasSubstr("classes: [0, 1]"));
  EXPECT_THAT(starter, HasSubstr("stratify: true"));
}

TEST_F(Pipelines, PredictWarnsOfAValueFarOutsideTheTrainingRange) {
  write("d.csv", "height,y\n150,1\n170,2\n195,3\n");
  run(data_ + "model: linear\nsplit: leave_one_out\nsave: all");
  write("new.csv", "height\n201\n1.78\n");
  const Outcome outcome = runner("predict results/s/models/cell-1.json new.csv");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("new.csv:3: column 'height' has 1.78, far outside the 150 to 195"));
}

TEST_F(Pipelines, PredictDoesNotTakeTrainingsThousandsMarkForADecimalPoint) {
  write("d.csv", "x;y\n100.000;1,5\n110.000;2,5\n130.000;4,5\n");
  run("dataset: {path: d.csv, target: y, decimal: comma}\nmodel: linear\nsplit: leave_one_out\nsave: all");
  write("new.csv", "x\n120.000\n");
  EXPECT_THAT(runner("predict results/s/models/cell-1.json new.csv").err,
              HasSubstr("'120.000' may have a decimal mark or a thousands mark"));
  EXPECT_THAT(predicted("x;z\n120.000;0,5\n"), are_near({3.5}));
}

TEST_F(Pipelines, ManyClassesDoNotFillTheDisk) {
  write("d.csv", table_text("x,y", 6000, [](int at) { return fmt::format("{},c{}", at % 7, at % 600); }));
  run(data_ + "model: frequencies");
  EXPECT_LT(std::stoi(shell("du -sk results").out), 3000)
      << "every probability would take 29,000 KiB in each of two files";
}

TEST_F(Pipelines, ALogTargetIsFittedOnThatScaleAndScoredInItsUnits) {
  write("d.csv", table_text("x,y", 9, [](int at) { return fmt::format("{},{}", at, 3 * std::pow(2, at)); }));
  run(data_ + "model: linear\ntarget_transform: log\nsave: all");
  EXPECT_THAT(summary("rmse"), are_near({0}));
  EXPECT_THAT(predicted("x\n9\n"), are_near({1536}));
  run(data_ +
      "model: {type: blend, models: [linear, linear]}\ntarget_transform: log\nclip: {at_least: 5, at_most: "
      "100}\nsave: all");
  EXPECT_THAT(predicted("x\n0\n2\n9\n"), are_near({5, 12, 100}));
  write("d.csv", "x,y\n0,0\n1,1\n2,3\n3,7\n4,15\n");
  EXPECT_THAT(refusal(data_ + "model: linear\ntarget_transform: log"),
              HasSubstr("d.csv:2: the target 'y' is 0"));
  run(data_ + "model: linear\ntarget_transform: log1p");
  EXPECT_THAT(summary("rmse"), are_near({0}));
}

TEST_F(Pipelines, AThresholdAndWeightsMoveTheDecision) {
  write("d.csv", "w,y\n1,ill\n1,well\n1,well\n5,well\n");
  const std::string spec =
      "split: training\npredictions: true\nmodel: frequencies\ndataset: {path: d.csv, target: y, positive: "
      "ill}\n";
  const auto first_row = [&](const std::string& keys) {
    run(spec + keys);
    return csv("results/s/predictions.csv").at(0);
  };
  EXPECT_EQ(first_row("").at("prediction"), "well");
  EXPECT_EQ(first_row("threshold: 0.25").at("prediction"), "ill");
  EXPECT_NEAR(std::stod(first_row("class_weights: balanced").at("p_ill")), 0.5, 1e-12);
  EXPECT_NEAR(std::stod(first_row("class_weights: {ill: 9}").at("p_ill")), 0.75, 1e-12);
  EXPECT_NEAR(std::stod(first_row("row_weights: w").at("p_ill")), 0.125, 1e-12);
  EXPECT_THAT(refusal(spec + "class_weights: {il: 2}"), HasSubstr("did you mean 'ill'"));
  EXPECT_THAT(refusal("model: frequencies\ndataset: {path: d.csv, target: y, positive: sick}"),
              HasSubstr("unknown class 'sick'"));
}

TEST_F(Pipelines, WeightsAreTheLogOddsOfThePositiveClass) {
  write("d.csv", "x,y\n0,ill\n0,well\n1,ill\n1,ill\n1,ill\n1,well\n");
  const std::string spec =
      "split: training\nmodel: {type: logistic, ridge: 0}\ndataset: {path: d.csv, target: y";
  const std::string expect = "\nexpect: [{metric: parameters, tolerance: 1e-4, value: {constant: 0, x: ";
  run(spec + "}" + expect + "-1.0986}}]");
  run(spec + ", positive: ill}" + expect + "1.0986}}]");
  EXPECT_EQ(csv("results/s/checks.csv").at(0).at("verdict"), "holds");
}

TEST_F(Pipelines, PredictionIntervalsHoldTheirShareAndAreSaved) {
  write_plane("d.csv", 400);
  write_plane("test.csv", 1000);
  run(on_file_ + "model: linear\nprediction_interval: 0.9\nsave: all");
  const std::vector<double> truth = predictions("truth");
  const std::vector<double> low = predicted(read("test.csv"), "prediction_low");
  const std::vector<double> high = predicted(read("test.csv"), "prediction_high");
  ASSERT_EQ(low.size(), truth.size());
  double held = 0;
  for (std::size_t row = 0; row < truth.size(); ++row)
    held += truth[row] >= low[row] && truth[row] <= high[row] ? 1 : 0;
  EXPECT_NEAR(held / truth.size(), 0.9, 0.05) << "three standard errors of 400 misses and 1,000 test rows";
}

}  // namespace
}  // namespace moviola::test

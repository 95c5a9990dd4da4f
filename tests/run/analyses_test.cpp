#include <fmt/format.h>

#include <cmath>

#include "core/random.hpp"
#include "run/store/archive.hpp"
#include "support/specs.hpp"

namespace moviola::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Analyses : public SpecTest {
 protected:
  /// y is 3 strong + weak, 2 more in the north, with noise that is four times as large there.
  void write_planted(const std::string& file, int rows, int seed) {
    Random random(seed);
    write(file, table_text("name,strong,weak,noise,club,y", rows, [&](int at) {
            const std::array x{random.normal(), random.normal(), random.normal(), random.normal()};
            const bool north = at % 3 == 0;
            return fmt::format("n{},{:.4f},{:.4f},{:.4f},{},{:.4f}", at, x[0], x[1], x[2],
                               north         ? "north"
                               : at % 3 == 1 ? "south"
                                             : "west",
                               3 * x[0] + x[1] + (north ? 2 + 0.8 * x[3] : 0.2 * x[3]));
          }));
  }
  const std::string data_ = "dataset: {path: d.csv, target: y}\n";
};

TEST_F(Analyses, ImportanceFindsPlantedInputsAndGivesNoiseAnIntervalAroundZero) {
  int noise_excluded = 0;
  for (int seed = 0; seed < 10; ++seed) {
    write_planted("d.csv", 150, seed);
    run(data_ + "importance: true\nmodel: {sweep: [mean, linear, {type: random_forest, trees: 20}]}");
    const std::vector<CsvRow> rows = csv("results/s/importance.csv");
    ASSERT_EQ(rows.size(), 8) << "a row for each column of the two models that read any";
    for (const std::size_t first : {0, 4}) {
      EXPECT_EQ(rows[first].at("feature"), "strong");
      EXPECT_GT(std::stod(rows[first].at("importance_low")), 0);
    }
    EXPECT_EQ(rows[3].at("feature"), "noise");
    for (const CsvRow& row : rows) {
      if (row.at("feature") == "noise" && std::stod(row.at("importance_low")) > 0) ++noise_excluded;
    }
  }
  EXPECT_LE(noise_excluded, 2) << "of 20 intervals, each of which should lie above zero one time in 40";
}

TEST_F(Analyses, ImportanceAndDependenceOfKnownWeightsAreAsCalculated) {
  write_planted("d.csv", 2000, 1);
  run(data_ + "importance: true\nfeatures: [strong, weak, club]\nmetrics: [mse]\nmodel: linear");
  // Shuffling adds twice the variance that a feature's term has among these rows.
  const auto variance = [&](const char* column) {
    return arma::var(arma::vec(numbers_in(csv("d.csv"), column)));
  };
  EXPECT_THAT(
      numbers_in(csv("results/s/importance.csv"), "importance"),
      ElementsAre(testing::DoubleNear(18 * variance("strong"), 1.5),
                  testing::DoubleNear(2 * variance("weak"), 0.25), testing::DoubleNear(16.0 / 9, 0.25)));
  const Explanation explanation = read_results(path("results/s/results.bin")).explanations.at(0);
  const Dependence& strong = explanation.dependence.at(0);
  ASSERT_EQ(strong.values.size(), 9);
  EXPECT_NEAR((strong.predictions.back() - strong.predictions.front()) /
                  (strong.values.back() - strong.values.front()),
              3, 0.05);
  const Dependence& club = explanation.dependence.at(2);
  EXPECT_EQ(club.levels.at(0), "north");
  EXPECT_NEAR(club.predictions.at(0) - club.predictions.at(1), 2, 0.1);
  const std::vector<CsvRow> parameters = csv("results/s/parameters.csv");
  EXPECT_EQ(parameters.at(1).at("parameter"), "strong");
  EXPECT_NEAR(std::stod(parameters.at(1).at("value")), 3,
              4 * std::stod(parameters.at(1).at("standard_error")));
}

TEST_F(Analyses, ImportanceMeetsBlendsClassesTuningTimeAndResuming) {
  write_planted("d.csv", 60, 2);
  run(data_ +
      "importance: true\nmodel: {sweep: [linear, {type: blend, models: [mean, linear], weights: [0, 1]}]}");
  const std::vector<double> both = numbers_in(csv("results/s/importance.csv"), "importance");
  ASSERT_EQ(both.size(), 8);
  EXPECT_EQ(std::vector(both.begin(), both.begin() + 4), std::vector(both.begin() + 4, both.end()));

  for (const char* keys : {"dataset: {path: d.csv, target: y}\nsplit: leave_one_out\nmodel: "
                           "linear\nfeatures: {tune: [[strong], [strong, weak]]}",
                           "dataset: {path: d.csv, target: high, derive: {high: y > 0}}\nfeatures: [strong, "
                           "noise]\nmodel: logistic\nmetrics: [auc]",
                           "dataset: {path: d.csv, target: y, lags: {columns: y}}\nsplit: {type: holdout, "
                           "shuffle: false}\nmodel: {type: blend, models: [naive, linear]}"}) {
    run(keys);
    run(std::string(keys) + "\nimportance: true");
    EXPECT_EQ(csv("results/s/importance.csv").at(0).at("feature"), "strong") << keys;
    EXPECT_GT(std::stod(csv("results/s/importance.csv").at(0).at("importance")), 0.1) << keys;
  }
}

TEST_F(Analyses, SubgroupsAreScoredAsTheirOwnPredictionsWouldBe) {
  write_planted("d.csv", 90, 3);
  run(data_ + "model: linear\nmetrics: [rmse, median_ae]\nby: [club]\ncarry: [club, name]");
  double squares = 0;
  for (const CsvRow& row : csv("results/s/predictions.csv")) {
    EXPECT_EQ(row.at("name"), fmt::format("n{}", std::stoi(row.at("row")) - 1));
    if (row.at("club") == "north")
      squares += std::pow(std::stod(row.at("truth")) - std::stod(row.at("prediction")), 2);
  }
  const std::vector<CsvRow> groups = csv("results/s/summary_by.csv");
  ASSERT_EQ(groups.size(), 3);
  EXPECT_EQ(groups[0].at("club"), "north");
  EXPECT_EQ(groups[0].at("rows"), "30");
  EXPECT_NEAR(std::stod(groups[0].at("rmse")), std::sqrt(squares / 30), 1e-12);
  EXPECT_GT(std::stod(groups[0].at("rmse_low")), std::stod(groups[1].at("rmse_high")));
  EXPECT_NE(groups[2].at("median_ae_high"), "");
  write_planted("d.csv", 120, 3);
  EXPECT_THAT(refusal(data_ + "model: linear\nby: [strong]"), HasSubstr("limit of 100 subgroups"));
  EXPECT_THAT(refusal(data_ + "model: linear\nby: [clb]"), HasSubstr("did you mean 'club'"));
}

// scipy.stats.friedmanchisquare of three ranks that never change, on four data sets, is 8 with p = exp(-4).
TEST_F(Analyses, SeveralDataSetsGetMeanRanksAndFriedmansTest) {
  for (int seed = 0; seed < 4; ++seed) write_planted(fmt::format("d{}.csv", seed), 60, seed);
  const std::string models =
      "variant: {sweep: [{label: all}, {label: one, features: [strong]}, {label: none, model: "
      "mean}]}\nmodel: linear\n";
  run(models + "dataset: {path: {sweep: [d0.csv, d1.csv, d2.csv, d3.csv]}, target: y}");
  const std::vector<CsvRow> ranks = csv("results/s/ranks.csv");
  EXPECT_THAT(numbers_in(ranks, "mean_rank"), ElementsAre(1, 2, 3));
  EXPECT_EQ(ranks.at(0).at("cell"), "variant=all");
  EXPECT_NEAR(std::stod(ranks.at(0).at("friedman_p")), std::exp(-4), 1e-12);
  run(models + "dataset: {path: d0.csv, target: y}\nsplit: holdout\nseed: {sweep: [1, 2, 3]}");
  EXPECT_FALSE(std::filesystem::exists(path("results/s/ranks.csv")))
      << "new splits of one table are no new data";
}

TEST_F(Analyses, AThresholdIsTunedOnAMetricThatItChanges) {
  write_planted("d.csv", 200, 4);
  const std::string spec =
      "dataset: {path: d.csv, target: high, derive: {high: y > 0}}\nfeatures: [strong]\nmodel: logistic\n"
      "threshold: {tune: [0.001, 0.5]}\nmetrics: [auc, f1]\n";
  run(spec);
  EXPECT_THAT(summary("threshold"), ElementsAre(0.5));
  EXPECT_THAT(refusal(spec + "tuning: {metric: auc}"), HasSubstr("a metric of labels"));
}

TEST_F(Analyses, RowsWrittenInTheSpecGetTheirPredictionsUnasked) {
  write("d.csv", "x,y\n1,2\n2,4\n3,6\n");
  run(data_ + "model: linear\nsplit: {type: given, rows: [{x: 10}]}");
  EXPECT_THAT(summary("prediction"), are_near({20}));
  EXPECT_THAT(predictions(), are_near({20}));
}

TEST_F(Analyses, TheBestOfALargeGridShowsTheSameRowsWhetherStoredOrTrainedAgain) {
  write_planted("d.csv", 40, 5);
  const auto shown = [&](const char* keys) {
    run(data_ + "repeats: 2\nmodel: {type: linear, ridge: {sweep: {log: [1, 100], count: 33}}}\n" + keys);
    const Results results = read_results(path("results/s/results.bin"));
    return results.details.at(results.best_cell()).prediction;
  };
  const std::vector<double> trained_again = shown("");
  EXPECT_EQ(trained_again.size(), 40);
  EXPECT_EQ(shown("predictions: true"), trained_again);
}

TEST_F(Analyses, RerunFindsMovedDataByItsChecksum) {
  write_planted("data/a.csv", 20, 1);
  write_planted("data/b.csv", 20, 2);
  run("dataset: {path: data/*.csv, target: y}\nfeatures: [strong]\nmodel: linear");
  shell("mkdir -p far/away && mv data/a.csv far/away/z.csv && mv data/b.csv results/renamed.csv");
  const Outcome outcome = shell("RUNNER_DATA=far runner rerun results/s");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("is now far/away/z.csv"));
}

}  // namespace
}  // namespace moviola::test

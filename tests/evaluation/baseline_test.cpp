#include <fmt/format.h>

#include "run/store/archive.hpp"
#include "support/specs.hpp"

namespace moviola::test {
namespace {

class Baselines : public SpecTest {
 protected:
  DesignSummary design() { return read_results(path("results/s/results.bin")).designs.at(0); }
};

TEST_F(Baselines, TheMostFrequentLabelIsThatEvenAmongManyValues) {
  write("d.csv", table_text("y", 100, [](int at) { return std::to_string(at < 73 ? 0 : at); }));
  run("dataset: {path: d.csv, target: y}\nmodel: mean\nmetrics: [accuracy]");
  EXPECT_EQ(design().baseline, "the most frequent label");
  EXPECT_DOUBLE_EQ(design().baseline_mean, 0.73);
}

TEST_F(Baselines, EachEqualsTheModelOfItsName) {
  write("d.csv", table_text("y", 30, [](int at) { return std::to_string(at == 29 ? 5 : at % 3); }));
  for (const auto& [model, keys] : std::vector<std::pair<std::string, std::string>>{
           {"frequencies", "metrics: [log_loss]"},
           {"frequencies", "metrics: [accuracy]"},
           {"mean", "metrics: [mae]"},
           {"naive", "metrics: [mae]\nsplit: {type: holdout, shuffle: false}"}}) {
    run(fmt::format("dataset: {{path: d.csv, target: y}}\nrepeats: 3\nmodel: {}\n{}", model, keys));
    EXPECT_NEAR(design().baseline_mean, read_results(path("results/s/results.bin")).mean(0, 0), 1e-12)
        << model;
  }
  EXPECT_EQ(design().baseline, "the last known value");
}

TEST_F(Baselines, SeveralSeriesEachKeepTheirOwnLastValue) {
  write("d.csv", table_text("week,who,y", 40, [](int at) {
          return fmt::format("{},{},{}", at / 2, at % 2 == 0 ? "a" : "b", 100 * (at % 2) + at / 2);
        }));
  run("dataset: {path: d.csv, target: y, time: week, lags: {columns: [y], by: who}}\nmodel: mean\n"
      "metrics: [mae]\nsplit: {type: walk_forward, folds: 2, horizon: 3}");
  EXPECT_EQ(design().baseline, "each series' last value");
  EXPECT_DOUBLE_EQ(design().baseline_mean, 2) << "the mean of 1, 2 and 3 steps' growth";
}

}  // namespace
}  // namespace moviola::test

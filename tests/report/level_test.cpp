#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "report/simulation.hpp"

namespace moviola::test {
namespace {

using enum Study::Data;
using enum Study::Model;
using enum Study::Split;

constexpr int kQuickExperiments = 150;
// In 99 of 100 simulations of that size, a test of level 5% and an interval that covers 93% pass these.
constexpr double kMostFalseAlarms = 0.1;
constexpr double kLeastCoverage = 0.88;
constexpr double kWidestUseful = 1.6;

TEST(Level, EqualModelsAreRarelyToldApartAndIntervalsCover) {
  for (const Study& study :
       {Study{}, Study{.model = near_twins}, Study{.model = nearest}, Study{.model = nearest, .repeats = 3},
        Study{.data = groups}, Study{.data = series, .split = forward, .rows = 120}, Study{.split = holdout},
        Study{.metric = "auc", .data = rare_class}}) {
    const Rates rates = simulate(study, kQuickExperiments, 2000);
    EXPECT_LE(rates.told_apart, kMostFalseAlarms);
    EXPECT_GE(rates.covered, kLeastCoverage);
    EXPECT_LE(rates.width, kWidestUseful);
  }
}

TEST(Level, FiveFoldsShowALeadMoreOftenThanATestOnTheirFiveFigures) {
  for (const Study::Model model : {line, nearest}) {
    const Rates rates = simulate({.model = model, .rows = 200, .edge = 0.5}, kQuickExperiments);
    EXPECT_GE(rates.told_apart, 0.55);
    EXPECT_GT(rates.told_apart, rates.told_apart_by_folds);
  }
}

// These two print the tables of docs/report.md.

TEST(Level, DISABLED_LevelAndPower) {
  const std::vector<std::pair<const char*, Study>> studies{
      {"Least squares, 5 folds", {}},
      {"Least squares, 5 folds, 10 repeats", {.repeats = 10}},
      {"Least squares, 20 holdouts", {.split = holdout, .repeats = 20}},
      {"Least squares, one holdout", {.split = holdout}},
      {"Least squares, 20 groups, 5 folds", {.data = groups}},
      {"Least squares, a series, walking forward", {.data = series, .split = forward, .rows = 120}},
      {"Nearest neighbour, 5 folds", {.model = nearest}},
      {"Nearest neighbour, 5 folds, 10 repeats", {.model = nearest, .repeats = 10}},
      {"Nearest neighbour, 20 holdouts", {.model = nearest, .split = holdout, .repeats = 20}},
      {"Nearest neighbour, 20 groups, 5 folds, 5 repeats", {.data = groups, .model = nearest, .repeats = 5}},
      {"Luck of the seed, 1,000 rows, 5 folds", {.model = seed_luck, .rows = 1000}},
      {"Luck of the seed, 1,000 rows, 5 folds, 3 repeats", {.model = seed_luck, .rows = 1000, .repeats = 3}},
      {"`auc` of a rare class, 5 folds", {.metric = "auc", .data = rare_class}}};
  for (auto [name, study] : studies) {
    const Rates equal = simulate(study, 2000);
    study.edge = 0.6;
    const Rates better = simulate(study, 1000);
    fmt::print("| {} | {:.1f}% ({:.1f}%) | {:.0f}% ({:.0f}%) |\n", name, 100 * equal.told_apart,
               100 * equal.told_apart_by_folds, 100 * better.told_apart, 100 * better.told_apart_by_folds);
    EXPECT_LE(equal.told_apart, 0.08) << name;
  }
}

TEST(Level, DISABLED_Coverage) {
  const std::vector<std::pair<const char*, Study>> studies{
      {"Least squares", {}},
      {"Least squares, 5 repeats", {.repeats = 5}},
      {"Least squares, one holdout", {.split = holdout}},
      {"Heavy-tailed noise", {.data = heavy_tails}},
      {"Groups of 5 rows", {.data = groups}},
      {"A series, walking forward", {.data = series, .split = forward}},
      {"Nearest neighbour", {.model = nearest}},
      {"Least squares", {.metric = "r2"}},
      {"Least squares", {.metric = "median_ae"}},
      {"A rare class", {.metric = "accuracy", .data = rare_class}},
      {"A rare class", {.metric = "log_loss", .data = rare_class}},
      {"A rare class", {.metric = "auc", .data = rare_class}},
      {"A rare class", {.metric = "f1", .data = rare_class}}};
  for (auto [name, study] : studies) {
    fmt::print("| {} | `{}` |", name, study.metric);
    for (const std::uint32_t rows : {100, 400, 2000}) {
      study.rows = rows;
      const Rates rates = simulate(study, rows < 1000 ? 1000 : 400, 25 * rows);
      fmt::print(" {:.1f}% ({:.1f}) |", 100 * rates.covered, rates.width);
      EXPECT_GE(rates.covered, 0.91) << name;
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace moviola::test

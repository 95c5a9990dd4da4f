#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "evaluation/inference/comparison.hpp"
#include "report/made_results.hpp"

namespace moviola::test {
namespace {

/// How often any cell is called worse than the best. Each model fits a line to an input of its own, and the
/// target is the sum of the inputs and noise, so the models are equally good unless the first has an `edge`.
double rejection_rate(std::size_t models, const DesignSummary& design, double edge = 0) {
  constexpr int kExperiments = 600;
  constexpr std::size_t kRows = 100;
  Random random(2007);
  int rejections = 0;
  for (int experiment = 0; experiment < kExperiments; ++experiment) {
    std::vector<double> inputs((models + 1) * kRows);
    std::vector<double> target(kRows);
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      inputs[at] = random.normal();
      target[at % kRows] += (at < kRows ? 1 + edge : 1) * inputs[at];
    }
    std::vector<std::vector<std::size_t>> orders(design.repeats, std::vector<std::size_t>(kRows));
    for (auto& order : orders) {
      std::iota(order.begin(), order.end(), 0);
      random.shuffle(std::span(order));
    }
    const auto rmse = [&](std::size_t model, std::size_t run) {
      const std::size_t fold = run % design.folds();
      const std::size_t* order = orders[run / design.folds()].data();
      const std::size_t first = std::accumulate(design.test_rows.data(), &design.test_rows[fold], 0U);
      const std::size_t end = first + design.test_rows[fold];
      const double* x = &inputs[model * kRows];
      const double* y = target.data();
      double xy = 0;
      double xx = 0;
      for (std::size_t at = 0; at < kRows; ++at) {
        if (at >= first && at < end) continue;
        xy += x[order[at]] * y[order[at]];
        xx += x[order[at]] * x[order[at]];
      }
      double squares = 0;
      for (std::size_t at = first; at < end; ++at)
        squares += std::pow(y[order[at]] - xy / xx * x[order[at]], 2);
      return std::sqrt(squares / (end - first));
    };
    const auto comparisons =
        compare_cells(made_results({numbered_axis("input", models)}, design, "rmse", rmse));
    const auto rejected = [](const Standing& standing) { return standing.to_best.significant(); };
    rejections += std::ranges::any_of(comparisons.at(0).standings, rejected) ? 1 : 0;
  }
  return static_cast<double>(rejections) / kExperiments;
}

// A test of exactly 5% passes this bound in 99 of 100 simulations of 600 experiments.
constexpr double kLevelWithSimulationError = 0.071;

TEST(Level, EqualModelsAreRarelyToldApartOnFolds) {
  const DesignSummary design = made_design(std::vector<std::uint32_t>(5, 20), 3, true);
  EXPECT_LE(rejection_rate(2, design), kLevelWithSimulationError);
  EXPECT_LE(rejection_rate(8, design), kLevelWithSimulationError);
}

TEST(Level, EqualModelsAreRarelyToldApartOnRepeatedHoldouts) {
  EXPECT_LE(rejection_rate(2, made_design({10}, 30, true)), kLevelWithSimulationError);
  EXPECT_LE(rejection_rate(5, made_design({10}, 30, true)), kLevelWithSimulationError);
}

TEST(Level, EqualModelsAreRarelyToldApartOnUnequalFoldsOrSingleRows) {
  EXPECT_LE(rejection_rate(2, made_design({1, 2, 30, 3, 25, 1, 20, 2, 15, 1}, 1, false)),
            kLevelWithSimulationError);
  EXPECT_LE(rejection_rate(2, made_design(std::vector<std::uint32_t>(100, 1), 1, false)),
            kLevelWithSimulationError);
}

TEST(Level, OneFoldMayHoldNearlyAllTheTestRows) {
  DesignSummary design = made_design({40, 2, 1}, 1, false);
  design.train_rows.assign(3, 1000);  // As when a walk forward starts late, and the correction adds little.
  EXPECT_LE(rejection_rate(2, design), kLevelWithSimulationError);
}

TEST(Level, AClearlyBetterModelIsFound) {
  EXPECT_GE(rejection_rate(2, made_design(std::vector<std::uint32_t>(5, 20), 3, true), 1.5), 0.9);
}

}  // namespace
}  // namespace moviola::test

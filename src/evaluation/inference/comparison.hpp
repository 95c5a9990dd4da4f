#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "evaluation/results.hpp"

namespace moviola {

/// Tables and comparisons cover this many of the best cells.
inline constexpr std::size_t kMostRankedCells = 200;
inline constexpr double kSignificanceLevel = 0.05;

/// A cell's primary metric minus a rival's, as in the summary. Without a test the rest is undefined.
struct Contrast {
  double difference = kUndefined;
  double margin = kUndefined;  ///< Of the 95% confidence interval, for this pair alone.
  double p = kUndefined;       ///< Holm-adjusted.

  [[nodiscard]] bool tested() const { return !std::isnan(p); }
  [[nodiscard]] bool significant() const { return p < kSignificanceLevel; }
};

struct Standing {
  std::size_t cell = 0;
  Contrast to_best;
  Contrast to_baseline;
};

/// The cells of one design that have a primary metric and no failed run.
struct Comparison {
  std::uint32_t design = 0;
  std::size_t cells = 0;            ///< How many there are.
  std::vector<Standing> standings;  ///< Those among the ranked cells, best first. Never empty.
};

/// Up to `most` cells, best first by the primary metric. Those with failed runs or no value come last.
std::vector<std::size_t> ranked_cells(const Results& results, std::size_t most = kMostRankedCells);

/// Each ranked cell against the best of its design and against the baseline. docs/report.md has the method.
std::vector<Comparison> compare_cells(const Results& results);

/// Whether all runs are scored on the same rows, so that nothing measures the luck of their choice.
bool has_one_test_set(const DesignSummary& design);

bool has_one_target(const Results& results);

/// A cell's mean, but undefined if any of its runs failed.
double complete_mean(const Results& results, std::size_t cell, std::size_t measure);

/// 1 if less of the primary metric is better, else -1.
double loss_sign(const Results& results);

}  // namespace moviola

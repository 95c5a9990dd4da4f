#include "evaluation/inference/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "evaluation/inference/ranking.hpp"
#include "numeric/statistics.hpp"

namespace moviola {
namespace {

/// Two routes to the same model differ by rounding, which can have the same sign in every row. Beside the
/// baseline's error, two exact fits are nothing but rounding.
bool differ_by_rounding(double ours, double rival, double baseline) {
  const double rounding =
      std::fmax(1e-11 * std::min(std::abs(ours), std::abs(rival)), 1e-14 * std::abs(baseline));
  return std::abs(ours - rival) <= rounding;
}

/// Equal figures alone may be a coincidence, as of two counts.
bool is_the_baseline(const Results& results, std::size_t cell) {
  const DesignSummary& design = results.design(cell);
  const auto alike = [](double ours, double baseline) {
    return differ_by_rounding(ours, baseline, baseline) || (std::isnan(ours) && std::isnan(baseline));
  };
  return alike(results.mean(cell, 0), design.baseline_mean) &&
         std::ranges::equal(results.runs(cell, 0), design.baseline_runs, alike);
}

void adjust_family(std::vector<Standing>& standings, Contrast Standing::*side, std::size_t family) {
  std::vector<double> raw;
  for (const Standing& standing : standings) {
    if ((standing.*side).tested()) raw.push_back((standing.*side).p);
  }
  const std::vector<double> adjusted = holm_adjusted(raw, family);
  auto next = adjusted.begin();
  for (Standing& standing : standings) {
    if ((standing.*side).tested()) (standing.*side).p = *next++;
  }
}

void test_standings(const Results& results, const PairTest& test, Comparison& comparison) {
  const double baseline = results.designs[comparison.design].baseline_mean;
  const auto against = [&](std::size_t cell, std::optional<std::size_t> rival) {
    const double ours = results.mean(cell, 0);
    const double theirs = rival ? results.mean(*rival, 0) : baseline;
    Contrast contrast = test(cell, rival);
    if (!differ_by_rounding(ours, theirs, baseline)) return contrast;
    contrast.difference = 0;
    if (!contrast.tested()) return contrast;
    contrast.p = 1;
    if (!(contrast.interval.low < 0 && contrast.interval.high > 0) ||
        differ_by_rounding(ours, ours + contrast.interval.high, baseline)) {
      contrast.interval = {0, 0};
    }
    return contrast;
  };
  std::vector<Standing>& standings = comparison.standings;
  std::size_t models = comparison.cells;
  for (Standing& standing : standings) {
    standing.to_baseline = against(standing.cell, std::nullopt);
    standing.is_baseline = is_the_baseline(results, standing.cell) &&
                           !(standing.to_baseline.interval.high > standing.to_baseline.interval.low);
    if (standing.is_baseline) standing.to_baseline = {};
    models -= standing.is_baseline ? 1 : 0;
  }
  adjust_family(standings, &Standing::to_baseline, models);

  const Standing& best = standings.front();
  const auto others = std::span(standings).subspan(1);
  for (Standing& standing : others) {
    if (!standing.is_baseline && !best.is_baseline) standing.to_best = against(standing.cell, best.cell);
  }
  // The best is picked after the fact, so any pair of cells might have been tested.
  adjust_family(standings, &Standing::to_best, models * (models - 1) / 2);
  // A pair with the baseline in it has had its test.
  for (Standing& standing : others) {
    if (best.is_baseline) standing.to_best = standing.to_baseline;
    if (standing.is_baseline) standing.to_best = best.to_baseline.reversed();
  }
}

}  // namespace

std::vector<Comparison> compare_cells(const Results& results, const PairTest& test) {
  if (loss_sign(results) == 0) return {};
  const auto is_comparable = [&](std::size_t cell) {
    return !std::isnan(complete_mean(results, cell, 0)) && !results.design(cell).scores_training_rows;
  };
  std::vector<std::uint32_t> cells_of_design(results.designs.size());
  for (std::size_t cell = 0; cell < results.cells.size(); ++cell)
    cells_of_design[results.cells[cell].design] += is_comparable(cell) ? 1 : 0;
  std::map<std::uint32_t, std::vector<Standing>> by_design;
  for (const std::size_t cell : ranked_cells(results)) {
    if (is_comparable(cell)) by_design[results.cells[cell].design].push_back({.cell = cell});
  }
  std::vector<Comparison> comparisons;
  comparisons.reserve(by_design.size());
  for (auto& [design, standings] : by_design) {
    comparisons.push_back(
        {.design = design, .cells = cells_of_design[design], .standings = std::move(standings)});
    test_standings(results, test, comparisons.back());
  }
  return comparisons;
}

}  // namespace moviola

#include "evaluation/inference/comparison.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "numeric/statistics.hpp"

namespace moviola {
namespace {

struct Contender {
  double mean = kUndefined;
  std::span<const double> runs;
};

double total_rows(const std::vector<std::uint32_t>& rows) {
  return std::accumulate(rows.begin(), rows.end(), 0.0);
}

double pooled_rmse(std::span<const double> folds, const DesignSummary& design, double rows) {
  double squares = 0;
  for (std::size_t fold = 0; fold < folds.size(); ++fold)
    squares += design.test_rows[fold] * folds[fold] * folds[fold];
  return std::sqrt(squares / rows);
}

/// A difference for each distinct split, on the summary's scale: weighted by their test rows, they average to
/// the difference of the pooled figures. For r2, which has no such form, that is only nearly so.
std::vector<double> split_differences(const Measure& metric, const DesignSummary& design, Contender ours,
                                      Contender rival) {
  const std::size_t folds = design.folds();
  const double rows = total_rows(design.test_rows);
  const std::size_t splits = design.splits_vary ? ours.runs.size() : folds;
  const double runs_per_split = design.splits_vary ? 1 : design.repeats;
  const bool is_root = metric.name == "rmse";

  std::vector<double> differences(splits);
  for (std::size_t first = 0; first < ours.runs.size(); first += folds) {
    const auto a = ours.runs.subspan(first, folds);
    const auto b = rival.runs.subspan(first, folds);
    // Squares pool where roots do not, and A - B = (A^2 - B^2) / (A + B).
    const double roots = is_root ? pooled_rmse(a, design, rows) + pooled_rmse(b, design, rows) : 0;
    for (std::size_t fold = 0; fold < folds; ++fold) {
      double difference = a[fold] - b[fold];
      if (roots > 0) difference *= (a[fold] + b[fold]) / roots;
      if (metric.is_count) difference *= rows / design.test_rows[fold];
      differences[(first + fold) % splits] += difference / runs_per_split;
    }
  }
  return differences;
}

Contrast contrast_of(const Measure& metric, const DesignSummary& design, Contender ours, Contender rival) {
  Contrast contrast{.difference = ours.mean - rival.mean};
  // Two routes to the same model differ by rounding, which can have the same sign in every fold.
  constexpr double kRounding = 1e-11;
  const double rounding = kRounding * std::min(std::abs(ours.mean), std::abs(rival.mean));
  if (std::abs(contrast.difference) <= rounding) contrast.difference = 0;
  if (has_one_test_set(design) || ours.runs.size() != rival.runs.size()) return contrast;

  std::vector<double> differences = split_differences(metric, design, ours, rival);
  std::vector<double> weights(differences.size());
  for (std::size_t split = 0; split < weights.size(); ++split)
    weights[split] = design.test_rows[split % design.folds()];
  const double mean = std::inner_product(weights.begin(), weights.end(), differences.begin(), 0.0) /
                      std::accumulate(weights.begin(), weights.end(), 0.0);
  if (!std::isfinite(mean) || !std::isfinite(contrast.difference)) return contrast;
  // The folds give the spread, and the summary the centre.
  for (double& difference : differences)
    difference = contrast.difference + (std::abs(difference - mean) <= rounding ? 0 : difference - mean);
  const auto test =
      corrected_t_test(differences, total_rows(design.test_rows) / total_rows(design.train_rows), weights);
  contrast.margin = test.margin;
  contrast.p = test.p;
  return contrast;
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

bool is_comparable(const Results& results, std::size_t cell) {
  return !std::isnan(complete_mean(results, cell, 0));
}

}  // namespace

bool has_one_test_set(const DesignSummary& design) {
  return design.folds() * (design.splits_vary ? design.repeats : 1) < 2;
}

bool has_one_target(const Results& results) {
  return std::ranges::all_of(results.designs, [&](const DesignSummary& design) {
    return design.target == results.designs.front().target;
  });
}

double complete_mean(const Results& results, std::size_t cell, std::size_t measure) {
  return results.cells[cell].failed_runs == 0 ? results.mean(cell, measure) : kUndefined;
}

double loss_sign(const Results& results) { return results.measures[0].better == Better::higher ? -1 : 1; }

std::vector<std::size_t> ranked_cells(const Results& results, std::size_t most) {
  std::vector<std::size_t> cells(results.cells.size());
  std::iota(cells.begin(), cells.end(), 0);
  const double sign = loss_sign(results);
  const auto rank = [&](std::size_t cell) {
    const double loss = sign * results.mean(cell, 0);
    return std::tuple(std::isnan(loss), results.cells[cell].failed_runs > 0, std::isnan(loss) ? 0 : loss,
                      cell);
  };
  const auto end = cells.begin() + std::min(most, cells.size());
  std::ranges::partial_sort(cells, end, {}, rank);
  return {cells.begin(), end};
}

std::vector<Comparison> compare_cells(const Results& results) {
  std::vector<std::size_t> cells_of_design(results.designs.size());
  for (std::size_t cell = 0; cell < results.cells.size(); ++cell)
    cells_of_design[results.cells[cell].design] += is_comparable(results, cell) ? 1 : 0;
  std::map<std::uint32_t, std::vector<Standing>> by_design;
  for (const std::size_t cell : ranked_cells(results)) {
    if (is_comparable(results, cell)) by_design[results.cells[cell].design].push_back({.cell = cell});
  }

  const auto contender = [&](std::size_t cell) {
    return Contender{results.mean(cell, 0), results.runs(cell, 0)};
  };
  std::vector<Comparison> comparisons;
  for (auto& [index, standings] : by_design) {
    const DesignSummary& design = results.designs[index];
    const std::size_t best = standings.front().cell;
    for (Standing& standing : standings) {
      const auto against = [&](Contender rival) {
        return contrast_of(results.measures[0], design, contender(standing.cell), rival);
      };
      if (standing.cell != best) standing.to_best = against(contender(best));
      standing.to_baseline = against({design.baseline_mean, design.baseline_runs});
    }
    // The best is picked after the fact, so any pair of cells might have been tested.
    const std::size_t cells = cells_of_design[index];
    adjust_family(standings, &Standing::to_best, cells * (cells - 1) / 2);
    adjust_family(standings, &Standing::to_baseline, cells);
    comparisons.push_back({index, cells, std::move(standings)});
  }
  return comparisons;
}

}  // namespace moviola

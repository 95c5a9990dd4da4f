#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "evaluation/results.hpp"

namespace moviola {

/// Tables and comparisons cover this many of the best cells.
inline constexpr std::size_t kMostRankedCells = 200;

/// Whether one of all the cells can be called the best by a measure: it has a better side, and they all test
/// the same rows of the same target.
bool has_best(const Results& results, std::size_t measure = 0);

/// Up to `most` cells, best first. Those with failed runs or no value come last. Cells that test other rows
/// or targets take turns, the best of each kind first, and a measure with no better side leaves the grid's
/// order.
std::vector<std::size_t> ranked_cells(const Results& results, std::size_t most = kMostRankedCells,
                                      std::size_t measure = 0);

/// The same, of some cells.
std::vector<std::size_t> ranked_among(const Results& results, std::vector<std::size_t> cells,
                                      std::size_t most, std::size_t measure = 0);

/// A cell's mean, but undefined if any of its runs failed.
double complete_mean(const Results& results, std::size_t cell, std::size_t measure);

/// 1 if less of the measure is better, -1 if more is, and otherwise 0.
double loss_sign(const Results& results, std::size_t measure = 0);

}  // namespace moviola

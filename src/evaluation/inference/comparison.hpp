#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "evaluation/results.hpp"

namespace moviola {

/// Tests a cell against another of its design, or else against the design's baseline.
using PairTest = std::function<Contrast(std::size_t cell, std::optional<std::size_t> rival)>;

/// Each ranked cell against the best of its design and against the baseline, with p adjusted for the number
/// of tests. There are none if the primary metric has no better side, nor for a design that scores its
/// training rows.
std::vector<Comparison> compare_cells(const Results& results, const PairTest& test);

}  // namespace moviola

#pragma once

#include <functional>

#include "evaluation/results.hpp"

namespace moviola::test {

/// `repeats` of folds with these test rows, each training on the rows of the others (or on 90, if it is
/// alone).
DesignSummary made_design(const std::vector<std::uint32_t>& test_rows, std::uint32_t repeats,
                          bool splits_vary);

/// The metric of a cell in one run. The cell after the last is the baseline.
using RunValue = std::function<double(std::size_t cell, std::size_t run)>;

/// A full grid with one design and one metric, pooled over folds as the runner pools it, and compared by its
/// folds.
Results made_results(const std::vector<Axis>& axes, const DesignSummary& design, const std::string& metric,
                     const RunValue& value);

/// An axis with the labels 1 to `count`.
Axis numbered_axis(const std::string& key, std::size_t count);

/// Two sweeps with checks, predictions, curves and correlations, and `text` wherever a user's words can
/// stand.
Results results_named(const std::string& text);

}  // namespace moviola::test

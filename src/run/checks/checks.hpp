#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/plan/plan.hpp"

namespace moviola {

/// What an expectation is about.
struct CheckTarget {
  std::optional<std::size_t> measure;  ///< Empty for a vector.
  bool reads_predictions = false;
  std::vector<std::uint32_t> cells;
  std::vector<std::uint32_t> rivals;  ///< Of `beats` or `ratio_to`.
};

/// Throws InputError if the expectation names nothing that the plan will produce.
CheckTarget find_check_target(const Expectation& expectation, const Plan& plan);

/// The position in Results::measures. With `ranked`, it must be a metric by which one cell is better than
/// another.
std::size_t find_measure(const Name& name, const Results& results, bool ranked);

/// The mean over a cell's runs of a vector that its model reports, by cell and name.
using VectorMeans = std::map<std::pair<std::uint32_t, std::string>, arma::vec>;

Check judge(const Expectation& expectation, const CheckTarget& target, const Results& results,
            const VectorMeans& vectors);

}  // namespace moviola

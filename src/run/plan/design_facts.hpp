#pragma once

#include <set>
#include <string>
#include <vector>

#include "evaluation/design.hpp"

namespace moviola {

// What the user is told about a design whose rows have been split.

/// The rows and columns that are left out, and the test rows that are no real test.
std::vector<std::string> design_notes(const Design& design, const std::set<std::string>& passed_over,
                                      const std::set<std::string>& needed_for_testing);

/// Their names and correlations.
void describe_features(const Problem& problem, const std::set<const Column*>& features,
                       DesignSummary& summary);

/// For DesignSummary::tested.
std::uint64_t digest_of_test_rows(const Design& design);

}  // namespace moviola

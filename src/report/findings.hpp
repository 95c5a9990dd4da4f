#pragma once

#include <string>
#include <vector>

#include "evaluation/results.hpp"

namespace moviola {

/// Results::comparisons in words: which cells can be told apart, and whether they beat the baseline.
std::vector<std::string> findings_of(const Results& results);

}  // namespace moviola

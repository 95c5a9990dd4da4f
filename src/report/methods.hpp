#pragma once

#include <string>
#include <vector>

#include "evaluation/results.hpp"

namespace moviola {

/// The paragraphs of a paper's methods section: the data, the splits, the models and the statistics. What the
/// results do not record is left unsaid.
std::vector<std::string> methods_of(const Results& results);

}  // namespace moviola

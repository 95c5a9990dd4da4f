#pragma once

#include <vector>

#include "data/shape/formulas.hpp"
#include "data/table/dataset.hpp"

namespace moviola {

/// Keeps formulas from giving the target away. A column computed from it is an outcome, and those that it is
/// computed from are no default features, nor is what else is made of them. Lags of either kind are marked.
void mark_target_kin(Dataset& data, const std::vector<Formula>& formulas);

}  // namespace moviola

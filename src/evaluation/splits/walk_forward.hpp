#pragma once

#include "evaluation/splits/split.hpp"

namespace moviola {

SplitPtr read_walk_forward(Parameters& parameters);

/// Cuts rows that are in time order into `folds` + 1 blocks, and tests each after the first on those before
/// it.
SplitPtr forward_folds(int folds);

}  // namespace moviola

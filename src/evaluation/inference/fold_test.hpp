#pragma once

#include "evaluation/results.hpp"

namespace moviola {

/// Compares the cells of results that have only a figure for each fold, as those of format version 1 do, by
/// the corrected resampled t-test. `is_root` says that the primary metric pools as its square does.
void compare_by_folds(Results& results, bool is_root);

}  // namespace moviola

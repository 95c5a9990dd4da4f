#pragma once

#include "models/model.hpp"
#include "numeric/regression/least_squares.hpp"

namespace moviola {

/// The ridge with the least leave-one-out error or, where rows have groups, copies or time, the least error
/// in inner folds. `problem` is the quick one of all the samples.
double chosen_ridge(const Samples& samples, const LeastSquares& problem, Random random);

}  // namespace moviola

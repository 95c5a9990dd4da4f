#pragma once

#include <cstddef>

// The support vector solver's passes over all rows. Every count is a whole number of panels, and of equal
// candidates the first wins.
namespace moviola {

/// The solver's state, as smo.hpp describes it. Each array starts on a cache line.
struct SmoArrays {
  std::size_t count;
  double* residuals;
  const double* rise_offsets;
  const double* fall_offsets;
  const double* diagonal;
};

struct SmoChoice {
  std::size_t row = 0;
  double level = 0;
};

/// Keeps a pair of identical rows, along which the objective is flat, from dividing by zero.
inline constexpr double kLeastCurvature = 1e-12;

/// Takes step * (rising - falling) from the residuals, and then finds the highest rise level.
SmoChoice step_and_find_riser(const SmoArrays& arrays, double step, const float* rising,
                              const float* falling);

/// The row whose fall gains most together with the rise of `riser`, whose kernel row is `rising`. The level
/// is the lowest fall level of any row.
SmoChoice find_faller(const SmoArrays& arrays, const SmoChoice& riser, const float* rising);

/// values -= weight * row.
void subtract_row(double weight, const float* row, std::size_t count, double* values);

}  // namespace moviola

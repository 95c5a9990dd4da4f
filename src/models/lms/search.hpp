#pragma once

#include <optional>

#include "models/lms/passes.hpp"
#include "models/model.hpp"

namespace moviola::lms {

/// So many restarts train side by side; more would only take memory.
inline constexpr std::size_t kRestartsAtOnce = 12;

/// What all fits of one schedule on the same samples share.
struct Problem {
  Schedule schedule;
  Rows rows;
  /// The mean square of the first weights' errors plus that of the targets: divergence is judged against it.
  double error_scale = 0;
};

Problem prepare(const Samples& samples, const Schedule& schedule);

struct Winner {
  arma::vec weights;
  double validation_error = 0;  ///< Half the mean squared error.
};

/// The weights with the lowest validation error over all updates of all restarts; nothing if one diverges.
/// Restart r splits the rows with `random.child(r)`.
std::optional<Winner> search(const Problem& problem, const Samples& samples, std::size_t restarts,
                             const Random& random);

}  // namespace moviola::lms

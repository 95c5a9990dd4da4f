#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace moviola {

/// Returns the value at `point` and fills `gradient`. It may throw.
using SmoothObjective = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct MinimizeOptions {
  int max_evaluations = 1000;
  double relative_tolerance = 1e-12;  ///< On the change of the value in one step.
};

struct Minimum {
  enum class Status { converged, cap_reached, stalled };  ///< Stalled: the line search found no better point.

  std::vector<double> point;  ///< The best one seen, whatever the status.
  double value = 0;
  int evaluations = 0;
  Status status = Status::converged;

  /// For a run's status; empty if the search converged.
  [[nodiscard]] std::string cap_note() const;
};

/// L-BFGS (Liu and Nocedal 1989), by NLopt. Scale the variables so that the objective's curvature is near 1.
Minimum minimize(const SmoothObjective& objective, std::vector<double> start,
                 const MinimizeOptions& options = {});

}  // namespace moviola

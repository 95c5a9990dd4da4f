#pragma once

#include "evaluation/trial.hpp"

namespace moviola {

/// What the targets alone predict, for the cells to beat.
struct Baseline {
  std::string name;  ///< In words: "the training mean".
  Pipeline pipeline;
};

/// For the kind of forecast that `metric` scores. A design is `of_series` if any cell reads the target's
/// past.
Baseline baseline_for(const Metric& metric, const Design& design, bool of_series);

}  // namespace moviola

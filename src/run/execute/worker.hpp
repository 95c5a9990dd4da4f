#pragma once

#include <functional>

#include "run/plan/plan.hpp"
#include "run/store/archive.hpp"

namespace moviola {

/// Hands in a finished batch (at first, an empty one) and takes the next job.
using Exchange = std::function<Batch(Batch finished)>;

/// The loop of a thread or a rank: trains until it is given a job with no runs.
void work(const Plan& plan, const Exchange& exchange);

}  // namespace moviola

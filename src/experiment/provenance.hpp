#pragma once

#include "run/plan/plan.hpp"
#include "run/store/build_info.hpp"

namespace moviola {

/// Adds what the results came from, and the command that repeats them. `machines` trained the runs.
void add_provenance(const Plan& plan, const Machines& machines, Results& results);

}  // namespace moviola

#pragma once

#include "run/plan/plan.hpp"

namespace moviola {

/// Adds to tabulated results what the store does not hold, which takes a little training. Throws Cancelled.
void supplement(const Plan& plan, Results& results);

}  // namespace moviola

#pragma once

#include "run/plan/plan.hpp"

namespace moviola {

/// Checks each cell of the spec's grid against its data, and fills in the plan's designs, cells and metrics.
void plan_cells(Plan& plan, const PlanOptions& options);

}  // namespace moviola

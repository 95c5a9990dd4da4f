#pragma once

#include "run/output/output_folder.hpp"
#include "run/plan/plan.hpp"
#include "run/store/store.hpp"

namespace moviola {

/// Reads every run of the plan from the store in order, judges the expectations, and stages the CSV files.
/// The order in which runs finished therefore shows nowhere.
Results tabulate(const Plan& plan, Store& store, OutputFolder& folder);

}  // namespace moviola

#pragma once

#include "core/registry.hpp"
#include "preprocess/step.hpp"

namespace moviola {

/// Every step. A program that uses the library adds its own before it runs a spec.
Registry<StepType>& steps();

FittedStepPtr restore_step(const Json& saved, arma::uword inputs);

}  // namespace moviola

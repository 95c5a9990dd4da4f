#pragma once

#include "preprocess/step.hpp"

namespace moviola {

StepType select_step_type();

}  // namespace moviola

#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType frequencies_type();
ModelType logistic_type();
ModelType ordered_logistic_type();

}  // namespace moviola

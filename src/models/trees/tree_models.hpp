#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType tree_type();
ModelType random_forest_type();
ModelType gradient_boosting_type();

}  // namespace moviola

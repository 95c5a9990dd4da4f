#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType mlp_type();

}  // namespace moviola

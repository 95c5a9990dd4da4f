#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType blend_type();

}  // namespace moviola

#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType naive_type();

}  // namespace moviola

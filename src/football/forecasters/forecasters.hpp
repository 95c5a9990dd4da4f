#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType odds_type();
ModelType dixon_coles_type();

}  // namespace moviola

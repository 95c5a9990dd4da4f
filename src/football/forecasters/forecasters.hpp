#pragma once

#include "models/model.hpp"

namespace moviola::football {

ModelType odds_type();
ModelType dixon_coles_type();
ModelType poisson_goals_type();

}  // namespace moviola::football

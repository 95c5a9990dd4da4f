#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType arima_type();

}  // namespace moviola

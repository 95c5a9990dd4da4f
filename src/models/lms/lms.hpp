#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType lms_type();

}  // namespace moviola

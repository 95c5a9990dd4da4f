#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType rvm_type();
ModelType svr_type();
ModelType rbf_network_type();

}  // namespace moviola

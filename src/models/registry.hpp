#pragma once

#include "core/registry.hpp"
#include "models/model.hpp"

namespace moviola {

/// Every model. A program that uses the library adds its own before it runs a spec.
Registry<ModelType>& models();

FittedModelPtr restore_model(const Json& saved, arma::uword inputs);

}  // namespace moviola

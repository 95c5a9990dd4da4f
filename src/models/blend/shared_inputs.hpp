#pragma once

#include "models/model.hpp"

namespace moviola {

/// A blend as format version 1 saved it, with its members inside it and all of them on the same inputs.
FittedModelPtr restore_blend_of_shared_inputs(const Json& saved, arma::uword inputs,
                                              const arma::vec& weights);

}  // namespace moviola

#pragma once

#include "models/model.hpp"

namespace moviola {

/// The weights, at least 0 and with a sum of 1, that give the least squared error or log loss (stacking:
/// Breiman 1996). The samples' inputs are the members' held-out predictions, laid out as Traits::members
/// says.
arma::vec learned_blend_weights(const Samples& samples, arma::uword members, std::string& cap_reached);

}  // namespace moviola

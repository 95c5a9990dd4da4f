#pragma once

#include "models/model.hpp"

namespace moviola::test {

/// The first so many inputs of the quiniela table, with draws and away wins repeated as in Prueba 2.
Samples prueba2_samples(arma::uword inputs);

}  // namespace moviola::test

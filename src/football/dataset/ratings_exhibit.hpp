#pragma once

#include "data/table/dataset.hpp"
#include "football/ratings/league.hpp"
#include "football/ratings/market.hpp"

namespace moviola::football {

/// The teams of each division's latest season, from the strongest down.
Exhibit ratings_exhibit(const League& league, const Market& market);

}  // namespace moviola::football

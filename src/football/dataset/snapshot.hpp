#pragma once

#include "football/ratings/league.hpp"
#include "football/ratings/market.hpp"

namespace moviola::football {

/// The ratings that a match's inputs come from.
struct Snapshot {
  League league;
  std::optional<Market> market;  ///< A model of format 1 has none.
};

}  // namespace moviola::football

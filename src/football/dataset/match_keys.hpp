#pragma once

#include "football/files/history.hpp"
#include "football/ratings/market.hpp"
#include "football/ratings/ratings.hpp"

namespace moviola::football {

/// The keys of the data set `matches`.
struct MatchOptions {
  static MatchOptions read(Parameters& parameters);

  HistoryOptions history;
  std::string target;
  bool weekly = false;  ///< Results too are learned only once their week is over, as odds always are.
  RatingOptions ratings;
  MarketOptions market;
};

/// Reads `rename` and `aliases`, which add to those given. `predict` takes them too.
void read_spelling_keys(Parameters& parameters, LayoutOptions& layout, Aliases& aliases);

}  // namespace moviola::football

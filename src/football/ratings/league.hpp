#pragma once

#include "core/json.hpp"
#include "football/ratings/ratings.hpp"
#include "football/ratings/records.hpp"

namespace moviola::football {

/// All that the matches so far say about the next ones.
struct League {
  League(Roster team_names, Roster division_names, const RatingOptions& options);
  void add(const Match& match);
  /// The day of the latest match, if there is one.
  [[nodiscard]] double last_date() const;

  /// What forecasts need, for saved models. `restore` throws if it is damaged.
  [[nodiscard]] Json save() const;
  static League restore(const Json& saved);

  Roster teams;
  Roster divisions;
  Records records;
  Ratings ratings;
};

}  // namespace moviola::football

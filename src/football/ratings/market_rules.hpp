#pragma once

#include <array>

#include "core/json.hpp"

namespace moviola::football {

/// A match's goals are expected to be exp(tempo + lead) at home and exp(tempo - lead) away.
enum Aspect : std::size_t { kLead, kTempo, kAspects };

/// Where a team starts a season: it keeps a share of its distance from its division's mean, and is shifted.
struct SeasonStart {
  double kept = 0;
  double shift = 0;
};

struct SeasonStarts {
  SeasonStart staying;
  SeasonStart promoted;
  SeasonStart relegated;
  double newcomer = 0;
  double top_newcomer = 0;  ///< The highest division is the least even.
};

/// The constants that turn the market's ratings into a forecast. A model saves them, so that it forecasts the
/// same after they are refitted. They were fitted to foretell each week's closing odds in Spain's seasons of
/// 2010/11 to 2018/19, like those by which the ratings learn.
struct MarketRules {
  /// Those of a model that saved none.
  static MarketRules of_format_2();
  [[nodiscard]] Json save() const;
  static MarketRules restore(const Json& saved);

  std::array<SeasonStarts, kAspects> starts{
      {{{0.99, 0}, {0.83, -0.33}, {0.75, 0.28}, -0.07, -0.19}, {{0.72, 0}, {0.67, 0}, {0.67, 0}, 0, 0}}};
  double summer_return = 0.52;  ///< How far a level goes back to its average over the season just ended.
  double levelling = 0.22;      ///< The same gap in rating is a smaller lead between teams of a higher tempo.
  double opening_home_loss = 0.012;  ///< The home advantage is smaller in a season's first rounds.
  double per_stakes = 0.04;
  double per_stakes_against_idle = 0.052;
  double per_idleness = 0.096;
  double idleness_per_rating = 0.59;  ///< A strong team has more to rest.
  double tempo_per_idleness = 0.04;
};

}  // namespace moviola::football

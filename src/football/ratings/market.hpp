#pragma once

#include "football/goal_rates.hpp"
#include "football/ratings/beliefs.hpp"
#include "football/ratings/market_rules.hpp"
#include "football/ratings/standings.hpp"

namespace moviola::football {

/// docs/football.md has the equations. The defaults were chosen on Spain's seasons of 2010/11 to 2018/19.
struct MarketOptions {
  double season_drift = 0.02;
  double form_spread = 0.016;
  double result_weight = 0.7;  ///< The results show that the bookmakers overreact a little.
  Places places;
};

inline GoalRates market_rates(const std::array<double, kAspects>& aspects) {
  return GoalRates::from_logarithms(aspects[kTempo] + aspects[kLead], aspects[kTempo] - aspects[kLead],
                                    kUsualRho);
}

struct MarketTeam {
  Appearance latest;
  std::array<Belief, kAspects> ratings;  ///< What it adds to each aspect.
  Belief home_edge;          ///< How much better it is at home, and worse away, than the usual team.
  double average_level = 0;  ///< Of its lead, over the season.
  double suspensions = 0;    ///< The lead that it lacks in its next match.
};

struct MarketDivision {
  double first_season = kMissing;
  double date = kMissing;  ///< Of its latest match.
  /// The home advantage, and the tempo of two teams rated 0.
  std::array<Belief, kAspects> base{
      {{.level = 0.15, .level_variance = 0.01}, {.level = 0.2, .level_variance = 0.01}}};
  /// How many times the usual effect of stakes and idleness its odds show. Leagues differ in their prizes.
  Belief motive_weight{.level = 1, .level_variance = 0.09};
  std::array<double, kAspects> mean_level{};  ///< A running mean of its teams, which places those that join.
};

/// What the ratings say of a fixture. Each figure is the home team's less the visitor's.
struct MarketForecast {
  std::array<double, kAspects> aspects{};  ///< What its odds are expected to say.
  double stakes = 0;
  double idleness = 0;
};

/// How the bookmakers rate each team, as a Kalman filter reads it from the odds of finished matches. It
/// ignores covariances between teams, so a match takes constant time.
class Market {
 public:
  Market(std::size_t teams, std::size_t divisions, const MarketOptions& options);
  /// Matches must come in order of date.
  void add(const Match& match);

  [[nodiscard]] MarketForecast forecast(const Fixture& fixture) const;
  /// After its latest match, above the mean of its division.
  [[nodiscard]] double rating(std::size_t team, Aspect aspect) const;

  /// What forecasts need, for saved models. `restore` throws if it is damaged.
  [[nodiscard]] Json save() const;
  static Market restore(const Json& saved, std::size_t teams, std::size_t divisions);

 private:
  /// A team as it comes to a fixture.
  struct Side {
    MarketTeam team;
    Motive motive;
  };
  /// Both teams and their division on the day of a fixture.
  struct Meeting {
    Side home;
    Side away;
    MarketDivision division;
  };

  [[nodiscard]] Side arriving(std::size_t team, const Fixture& fixture) const;
  [[nodiscard]] Meeting meeting(const Fixture& fixture) const;
  [[nodiscard]] double lead_from_motives(const Meeting& meeting) const;
  [[nodiscard]] std::array<double, kAspects> expected(const Meeting& meeting) const;
  void learn(Meeting& meeting, const std::array<double, kAspects>& miss,
             const std::array<double, kAspects>& noise) const;
  void react_to_result(Meeting& meeting, const Match& match, const GoalRates& priced) const;

  MarketOptions options_;
  MarketRules rules_;
  std::vector<MarketTeam> teams_;
  std::vector<MarketDivision> divisions_;
  Standings standings_;
};

}  // namespace moviola::football

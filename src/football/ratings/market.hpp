#pragma once

#include "football/goal_rates.hpp"
#include "football/ratings/standings.hpp"

namespace moviola::football {

/// docs/football.md has the equations. The defaults were chosen on Spain's seasons of 2010/11 to 2018/19.
struct MarketOptions {
  double season_drift = 0.06;
  double form_spread = 0.035;
  double result_weight = 0.5;
  std::vector<int> places{1, 2, 4, 6, 7, -3, -4};
};

/// A match's goals are expected to be exp(tempo + lead) at home and exp(tempo - lead) away.
enum Aspect : std::size_t { kLead, kTempo, kAspects };

inline GoalRates market_rates(const std::array<double, kAspects>& aspects) {
  return GoalRates::from_logarithms(aspects[kTempo] + aspects[kLead], aspects[kTempo] - aspects[kLead],
                                    kUsualRho);
}

/// What a team adds to an aspect, as a normal belief: a `level` that lasts, and a `form` that fades.
struct MarketRating {
  double level = 0;
  double form = 0;
  double level_variance = 0;
  double covariance = 0;
  double form_variance = 0;

  [[nodiscard]] double sum() const { return level + form; }
};

struct MarketTeam {
  Appearance latest;
  std::array<MarketRating, kAspects> ratings;
};

struct Belief {
  double mean = 0;
  double variance = 0;
};

struct MarketDivision {
  double first_season = kMissing;
  /// The home advantage, and the tempo of two teams rated 0.
  std::array<Belief, kAspects> base{{{0.15, 0.01}, {0.2, 0.01}}};
  std::array<double, kAspects> mean_level{};  ///< A running mean of its teams, which places those that join.
};

/// How the bookmakers rate each team, as a Kalman filter reads it from the odds of finished matches. It
/// ignores covariances between teams, so a match takes constant time.
class Market {
 public:
  Market(std::size_t teams, std::size_t divisions, const MarketOptions& options);
  /// Matches must come in order of date.
  void add(const Match& match);

  /// By Aspect: what the fixture's odds are expected to say.
  [[nodiscard]] std::array<double, kAspects> expected(const Fixture& fixture) const;
  [[nodiscard]] double stakes(const Fixture& fixture) const { return standings_.stakes(fixture); }
  /// After its latest match, above the mean of its division.
  [[nodiscard]] double rating(std::size_t team, Aspect aspect) const;

  /// What forecasts need, for saved models. `restore` throws if it is damaged.
  [[nodiscard]] Json save() const;
  static Market restore(const Json& saved, std::size_t teams, std::size_t divisions);

 private:
  [[nodiscard]] MarketTeam arriving(std::size_t team, const Fixture& fixture) const;
  [[nodiscard]] std::array<double, kAspects> expected(const Fixture& fixture, const MarketTeam& home,
                                                      const MarketTeam& away) const;
  void react_to_result(const Match& match, const GoalRates& priced);

  MarketOptions options_;
  std::vector<MarketTeam> teams_;
  std::vector<MarketDivision> divisions_;
  Standings standings_;
};

}  // namespace moviola::football

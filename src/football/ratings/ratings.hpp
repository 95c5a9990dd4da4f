#pragma once

#include "football/match.hpp"

namespace moviola::football {

/// docs/football.md has the equations. The defaults were chosen on Spain's seasons of 2010/11 to 2018/19.
struct RatingOptions {
  double elo_k = 20;
  double pi_rate = 0.035;
  double average_rate = 0.08;
  double play_drift = 0.06;
  double finishing_drift = 0.06;
  double on_target_weight = 0.3;
  double shot_weight = 0.4;
  double division_gap = 0.3;
};

/// A team's strength in logarithms of a scoring rate, as a normal belief. Shots and goals both tell of
/// `play`; only goals tell of `finishing`.
struct Strength {
  double play = 0;
  double finishing = 0;
  double play_variance = 0;
  double covariance = 0;
  double finishing_variance = 0;
};

struct TeamRating {
  Appearance latest;
  double promoted = 0;  ///< 1 in its first season after coming up, -1 after going down.
  Strength strength;
  double elo = 0;
  double pi_home = 0;
  double pi_away = 0;
  std::array<double, kStatistics> average_for{};
  std::array<double, kStatistics> average_against{};
};

struct DivisionRating {
  SeasonClock clock;
  double first_season = kMissing;
  /// What two equal teams get in a match. These first guesses count as 20 matches.
  std::array<Score, kStatistics> typical{{{1.4, 1.1}, {4.5, 3.7}, {13, 11}}};
  std::array<double, kStatistics> matches_counted{};
  /// Running means of its teams, which place those that join it.
  double mean_play = 0;
  double mean_elo = 0;
  double mean_pi = 0;
};

/// Every team's ratings so far. A match takes constant time.
struct Ratings {
  /// `team` as it comes to the fixture: new, moved between divisions, or just less certain than it was.
  [[nodiscard]] TeamRating arriving(std::size_t team, const Fixture& fixture) const;
  /// Matches must come in order of date.
  void add(const Match& match);

  RatingOptions options;
  std::vector<TeamRating> teams;
  std::vector<DivisionRating> divisions;
};

/// The goal difference that pi ratings expect.
double pi_goal_difference(const TeamRating& home, const TeamRating& away);

}  // namespace moviola::football

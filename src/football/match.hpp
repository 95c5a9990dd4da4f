#pragma once

#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/table.hpp"
#include "football/roster.hpp"

namespace moviola::football {

inline constexpr double kDaysPerYear = 365;

/// The day on which a date's week starts.
double monday_of(double date);

/// What is known of a match beforehand.
struct Fixture {
  double date = 0;           ///< Whole days since 1970.
  double season = 0;         ///< The year in which it starts.
  std::size_t division = 0;  ///< A lower number is a stronger division.
  std::size_t home = 0;
  std::size_t away = 0;
};

/// A team's latest match.
struct Appearance {
  static Appearance in(const Fixture& fixture) { return {fixture.date, fixture.season, fixture.division}; }
  /// The team has no match in the year before that day, so nothing is known of it.
  [[nodiscard]] bool is_forgotten_by(double day) const { return !(day - date <= kDaysPerYear); }
  /// 1 if the fixture is in a higher division, and else -1.
  [[nodiscard]] double rise_to(const Fixture& fixture) const { return fixture.division < division ? 1 : -1; }

  double date = kMissing;  ///< Missing before its first.
  double season = kMissing;
  std::size_t division = 0;
};

/// `first` is missing for a division that has had no match.
inline bool is_first_season(double first, double season) { return std::isnan(first) || first == season; }

/// The fixture is its division's first, or the first after a gap in the files that leaves every team unknown.
inline bool founds_division(const Fixture& fixture, double latest_date) {
  return Appearance{latest_date}.is_forgotten_by(fixture.date);
}

enum Result : std::size_t { kHomeWin, kDraw, kAwayWin };

/// The quiniela counts a side's goals as 0, 1, 2 or M, for many.
inline constexpr std::string_view kQuinielaGoals = "012M";
inline constexpr int kManyGoals = 3;
/// "0-0", "0-1", and so on to "M-M".
std::vector<std::string> quiniela_scores();

/// Of goals or shots.
inline bool is_count(double value) { return value >= 0 && value <= 999 && value == std::floor(value); }

struct Score {
  double home = kMissing;
  double away = kMissing;

  [[nodiscard]] bool known() const { return !std::isnan(home) && !std::isnan(away); }
  /// These two need a score that is known. The second is a position in quiniela_scores.
  [[nodiscard]] Result result() const { return home > away ? kHomeWin : home == away ? kDraw : kAwayWin; }
  [[nodiscard]] std::size_t quiniela_score() const {
    return static_cast<std::size_t>(std::fmin(home, kManyGoals) * (kManyGoals + 1) +
                                    std::fmin(away, kManyGoals));
  }
  bool operator==(const Score&) const = default;
};

/// What is counted in a match.
enum Statistic : std::size_t { kGoals, kShotsOnTarget, kShots, kStatistics };
inline constexpr std::array<const char*, kStatistics> kStatisticNames = {"goals", "on_target", "shots"};

/// Decimal odds, by Result.
using Odds = std::array<double, 3>;
inline constexpr Odds kNoOdds = {kMissing, kMissing, kMissing};

struct Match : Fixture {
  std::array<Score, kStatistics> counts;
  Score red_cards;
  Odds odds = kNoOdds;
  std::array<double, 2> goal_odds{kMissing, kMissing};  ///< On more than 2.5 goals, and on fewer.
  RowOrigins::Origin origin;

  [[nodiscard]] Result result() const { return counts[kGoals].result(); }
};

std::vector<std::string> texts_of(const std::vector<Name>& names);

/// Tells a division's seasons apart where the files do not name them.
struct SeasonClock {
  double date = kMissing;  ///< Of the division's latest match.
  double season = kMissing;

  /// Seasons turn on 1 July, but one that is still being played then, as in 2020, runs on to its next break.
  [[nodiscard]] double season_on(double later_date) const;
};

}  // namespace moviola::football

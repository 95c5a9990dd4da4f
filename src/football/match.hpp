#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/table/table.hpp"

namespace moviola::football {

/// Numbers the teams, or the divisions. Names match whatever their letter case and spacing.
class Roster {
 public:
  std::size_t add(const std::string& name);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// Throws InputError at `place`, with the nearest name. `kind` is "team" or "division".
  [[nodiscard]] std::size_t require(std::string_view name, std::string_view kind,
                                    std::string_view place) const;
  /// Each as it was first spelt.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> positions_;  // By folded name.
};

/// What is known of a match beforehand.
struct Fixture {
  double date = 0;           ///< Whole days since 1970.
  double season = 0;         ///< The year in which it starts.
  std::size_t division = 0;  ///< A lower number is a stronger division.
  std::size_t home = 0;
  std::size_t away = 0;
};

struct Score {
  double home = kMissing;
  double away = kMissing;

  [[nodiscard]] bool known() const { return !std::isnan(home) && !std::isnan(away); }
  bool operator==(const Score&) const = default;
};

/// What is counted in a match.
enum Statistic : std::size_t { kGoals, kShotsOnTarget, kShots, kStatistics };
inline constexpr std::array<const char*, kStatistics> kStatisticNames = {"goals", "on_target", "shots"};

enum Result : std::size_t { kHomeWin, kDraw, kAwayWin };

/// Decimal odds, by Result.
using Odds = std::array<double, 3>;
inline constexpr Odds kNoOdds = {kMissing, kMissing, kMissing};

struct Match : Fixture {
  std::array<Score, kStatistics> counts;
  Odds odds = kNoOdds;
  RowOrigins::Origin origin;

  [[nodiscard]] Result result() const {
    const Score& goals = counts[kGoals];
    return goals.home > goals.away ? kHomeWin : goals.home == goals.away ? kDraw : kAwayWin;
  }
};

/// Tells a division's seasons apart where the files do not name them.
struct SeasonClock {
  double date = kMissing;  ///< Of the division's latest match.
  double season = kMissing;

  /// Seasons turn on 1 July, but one that is still being played then, as in 2020, runs on to its next break.
  [[nodiscard]] double season_on(double later_date) const;
};

}  // namespace moviola::football

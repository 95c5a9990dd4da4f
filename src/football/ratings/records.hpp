#pragma once

#include <map>

#include "football/match.hpp"

namespace moviola::football {

/// Won, drawn and lost.
using Triple = std::array<double, 3>;
inline constexpr std::array<const char*, 3> kTripleNames = {"won", "drawn", "lost"};

/// Counts as shares that sum to 1; a third each when there is nothing to count.
Triple shares(const Triple& counts);

struct TeamRecord {
  static constexpr std::size_t kFormMatches = 6;

  Triple at_home{};  ///< In all seasons.
  Triple away{};
  double season = kMissing;  ///< What the rest refers to.
  Triple this_season{};
  std::string home_form;  ///< The latest matches, oldest first, as the letters W, D and L.
  std::string away_form;
};

/// Who has beaten whom so far: the quiniela paper's inputs. Every Triple that it returns is of shares.
struct Records {
  explicit Records(std::size_t team_count) : teams(team_count) {}
  /// Matches must come in order of date.
  void add(const Match& match);

  /// The home team's record at home against this visitor.
  [[nodiscard]] Triple head_to_head(const Fixture& fixture) const;
  /// In the fixture's season: the home team's record, the visitor's, the home team's form at home, and the
  /// visitor's form away.
  [[nodiscard]] std::array<Triple, 4> season_so_far(const Fixture& fixture) const;
  static constexpr std::array<const char*, 4> kSeasonNames = {"home_season", "away_season", "home_form",
                                                              "away_form"};

  std::vector<TeamRecord> teams;
  std::map<std::pair<std::size_t, std::size_t>, Triple> meetings;  ///< By home and away team.
};

}  // namespace moviola::football

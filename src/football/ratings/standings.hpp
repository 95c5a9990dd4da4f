#pragma once

#include "core/json.hpp"
#include "football/match.hpp"

namespace moviola::football {

/// Each division's table in its latest season, and what that leaves a team to play for.
class Standings {
 public:
  /// `places` are those worth a fight: 4 is a place among the first four, and -3 one above the last three.
  Standings(std::size_t teams, std::size_t divisions, std::vector<int> places);
  /// Matches must come in order of date.
  void add(const Match& match);

  /// How much more the home team has at stake than the visitor. It is near 0 until the last rounds.
  [[nodiscard]] double stakes(const Fixture& fixture) const;
  /// In the fixture's division and season.
  [[nodiscard]] int played(std::size_t team, const Fixture& fixture) const {
    return entry(team, fixture).played;
  }

  [[nodiscard]] Json save() const;
  static Standings restore(const Json& saved, std::size_t teams, std::size_t divisions);

 private:
  struct Entry {
    std::size_t division = 0;
    double season = kMissing;
    int played = 0;
    int points = 0;
  };
  struct Season {
    double year = kMissing;
    int matches = 0;
    int rounds_before = 0;    ///< Matches for each team in the season before.
    std::vector<int> points;  ///< Of its teams, from the most down.
  };

  [[nodiscard]] Entry entry(std::size_t team, const Fixture& fixture) const;
  [[nodiscard]] double stakes_of(const Entry& team, const Season& season) const;

  std::vector<int> places_;
  std::vector<Entry> entries_;
  std::vector<Season> seasons_;
};

}  // namespace moviola::football

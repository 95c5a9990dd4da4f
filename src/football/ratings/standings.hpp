#pragma once

#include <limits>

#include "core/json.hpp"
#include "football/match.hpp"

namespace moviola::football {

/// The places worth a fight: 4 is a place among the first four, and -3 one above the last three.
struct Places {
  std::vector<int> highest_division{1, 4, 6, 7, -3};
  std::vector<int> lower_divisions{2, 6, -4};
};

/// What the table leaves a team to play for. Stakes and idleness are near 0 until the last rounds.
struct Motive {
  double stakes = 0;    ///< High when it is level with the rival for a place.
  double idleness = 0;  ///< About 1 when no place is near.
  int played = 0;       ///< In this division and season.
  double left = std::numeric_limits<double>::infinity();  ///< Matches, where that can be guessed.
};

/// Each division's table in its latest season.
class Standings {
 public:
  Standings(std::size_t teams, std::size_t divisions, Places places);
  /// Matches must come in order of date. `ratings` are the two teams' leads over their division's mean.
  void add(const Match& match, const std::array<double, 2>& ratings);

  [[nodiscard]] Motive motive(std::size_t team, const Fixture& fixture) const;

  [[nodiscard]] Json save() const;
  static Standings restore(const Json& saved, std::size_t teams, std::size_t divisions);

 private:
  struct Entry {
    std::size_t division = 0;
    double season = kMissing;
    int played = 0;
    int points = 0;
    double outlook = 0;  ///< The points that it is expected to end with, less those of a usual team.
  };
  struct Season {
    double year = kMissing;
    int matches = 0;
    int rounds_before = 0;         ///< Matches for each team in the season before.
    std::vector<double> outlooks;  ///< Of its teams, from the highest down.

    [[nodiscard]] int rivals() const { return static_cast<int>(outlooks.size()) - 1; }
    [[nodiscard]] double left_after(int played) const;
  };

  [[nodiscard]] Entry entry(std::size_t team, const Fixture& fixture) const;

  Places places_;
  /// Of a place past the fourth in the highest division, which leads at best to a lesser cup.
  double minor_weight_ = 0.27;
  std::vector<Entry> entries_;
  std::vector<Season> seasons_;
};

}  // namespace moviola::football

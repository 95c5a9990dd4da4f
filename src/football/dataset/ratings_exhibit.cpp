#include "football/dataset/ratings_exhibit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/values/dates.hpp"

namespace moviola::football {

Exhibit ratings_exhibit(const League& league, const Market& market) {
  constexpr std::size_t kMostTeams = 300;
  const Ratings& ratings = league.ratings;
  std::vector<std::size_t> teams;
  for (std::size_t team = 0; team < league.teams.size(); ++team) {
    const Appearance& latest = ratings.teams[team].latest;
    if (latest.season == ratings.divisions[latest.division].clock.season) teams.push_back(team);
  }
  std::ranges::stable_sort(teams, {}, [&](std::size_t team) {
    return std::pair(ratings.teams[team].latest.division, -market.rating(team, kLead));
  });
  Exhibit exhibit{
      "Ratings",
      fmt::format(
          "After the matches up to {}, each against the mean of its own division. Market and tempo are read "
          "from odds, or from goals where a match has none; strength from goals and shots. A lead of 0.1 "
          "means about 10% more goals scored and 10% fewer conceded; a tempo of 0.1, 10% more for both "
          "sides.{}",
          format_date(league.last_date()),
          teams.size() > kMostTeams
              ? fmt::format(" These are the first {} teams of {}.", kMostTeams, teams.size())
              : ""),
      {"Division", "Team", "Market", "Tempo", "Strength", "Elo", "Last match"}};
  teams.resize(std::min(teams.size(), kMostTeams));
  for (const std::size_t team : teams) {
    const TeamRating& rating = ratings.teams[team];
    const DivisionRating& division = ratings.divisions[rating.latest.division];
    exhibit.rows.push_back(
        {league.divisions.names()[rating.latest.division], league.teams.names()[team],
         fmt::format("{:.2f}", market.rating(team, kLead)),
         fmt::format("{:.2f}", market.rating(team, kTempo)),
         fmt::format("{:.2f}", rating.strength.play + rating.strength.finishing - division.mean_play),
         fmt::format("{:.0f}", rating.elo - division.mean_elo), format_date(rating.latest.date)});
  }
  return exhibit;
}

}  // namespace moviola::football

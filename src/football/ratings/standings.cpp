#include "football/ratings/standings.hpp"

#include <algorithm>

#include "football/ratings/saved_fields.hpp"

namespace moviola::football {
namespace {

template <class Entry, class Visit>
void visit_entry_fields(Entry& entry, const Visit& visit) {
  visit("season", entry.season);
  visit("played", entry.played);
  visit("points", entry.points);
}

template <class Season, class Visit>
void visit_season_fields(Season& season, const Visit& visit) {
  visit("season", season.year);
  visit("rounds_before", season.rounds_before);
  visit("points", season.points);
}

}  // namespace

Standings::Standings(std::size_t teams, std::size_t divisions, std::vector<int> places)
    : places_(std::move(places)), entries_(teams), seasons_(divisions) {}

Standings::Entry Standings::entry(std::size_t team, const Fixture& fixture) const {
  const Entry& latest = entries_[team];
  return latest.division == fixture.division && latest.season == fixture.season
             ? latest
             : Entry{fixture.division, fixture.season};
}

void Standings::add(const Match& match) {
  Season& season = seasons_[match.division];
  if (match.season < season.year) return;  // A match left over from a season that is past.
  if (match.season != season.year) {
    const int teams = std::max(1, static_cast<int>(season.points.size()));
    season = {.year = match.season, .rounds_before = 2 * season.matches / teams};
  }
  ++season.matches;
  constexpr std::array kPoints{3, 1, 0};
  for (const auto& [team, gain] : {std::pair(match.home, kPoints[match.result()]),
                                   std::pair(match.away, kPoints[kAwayWin - match.result()])}) {
    Entry& own = entries_[team] = entry(team, match);
    const auto place = [&] { return std::ranges::lower_bound(season.points, own.points, std::greater()); };
    if (own.played++ > 0) season.points.erase(place());
    own.points += gain;
    season.points.insert(place(), own.points);
  }
}

double Standings::stakes_of(const Entry& team, const Season& season) const {
  // The gap between two teams changes by about this many points a round, as a standard deviation.
  constexpr double kGapSd = 1.8;
  constexpr double kRelegationWeight = 1.5;
  const int rivals = static_cast<int>(season.points.size()) - 1;
  // Guessing too long a season only understates the stakes, as after one that was abandoned.
  const double left = static_cast<double>(std::max(2 * rivals, season.rounds_before)) - team.played;
  if (left < 1) return 0;
  double sum = 0;
  for (const int place : places_) {
    const int rank = place > 0 ? place - 1 : rivals + place;
    if (rank < 0 || rank >= rivals) continue;
    const double rival = season.points[team.points >= season.points[rank] ? rank + 1 : rank];
    const double gap = (team.points - rival) / kGapSd;
    sum += (place > 0 ? 1 : kRelegationWeight) * std::exp(-gap * gap / (2 * left));
  }
  return sum / left;
}

double Standings::stakes(const Fixture& fixture) const {
  const Season& season = seasons_[fixture.division];
  if (season.year != fixture.season) return 0;
  return stakes_of(entry(fixture.home, fixture), season) - stakes_of(entry(fixture.away, fixture), season);
}

Json Standings::save() const {
  Json saved{{"places", places_}};
  for (const Season& season : seasons_)
    visit_season_fields(season, FieldWriter{saved["divisions"].emplace_back()});
  for (const Entry& each : entries_) {
    Json& team = saved["teams"].emplace_back();
    team["division"] = each.division;
    visit_entry_fields(each, FieldWriter{team});
  }
  return saved;
}

Standings Standings::restore(const Json& saved, std::size_t teams, std::size_t divisions) {
  Standings standings(teams, divisions, saved.at("places").get<std::vector<int>>());
  for (std::size_t at = 0; at < divisions; ++at) {
    visit_season_fields(standings.seasons_[at], FieldReader{saved.at("divisions").at(at)});
  }
  for (std::size_t at = 0; at < teams; ++at) {
    const Json& team = saved.at("teams").at(at);
    standings.entries_[at].division = saved_position(team.at("division"), divisions);
    visit_entry_fields(standings.entries_[at], FieldReader{team});
  }
  return standings;
}

}  // namespace moviola::football

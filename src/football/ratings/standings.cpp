#include "football/ratings/standings.hpp"

#include <algorithm>

#include "football/ratings/saved_fields.hpp"

namespace moviola::football {
namespace {

// Format 2 went by the points so far, and saved the outlooks under that name.

template <class Entry, class Visit>
void visit_entry_fields(Entry& entry, const char* outlook_key, const Visit& visit) {
  visit("season", entry.season);
  visit("played", entry.played);
  visit(outlook_key, entry.outlook);
}

template <class Season, class Visit>
void visit_season_fields(Season& season, const char* outlook_key, const Visit& visit) {
  visit("season", season.year);
  visit("rounds_before", season.rounds_before);
  visit(outlook_key, season.outlooks);
}

}  // namespace

Standings::Standings(std::size_t teams, std::size_t divisions, Places places)
    : places_(std::move(places)), entries_(teams), seasons_(divisions) {}

/// Guessing too long a season only understates the motives, as after one that was abandoned.
double Standings::Season::left_after(int played) const {
  return static_cast<double>(std::max(2 * rivals(), rounds_before)) - played;
}

Standings::Entry Standings::entry(std::size_t team, const Fixture& fixture) const {
  const Entry& latest = entries_[team];
  return latest.division == fixture.division && latest.season == fixture.season
             ? latest
             : Entry{fixture.division, fixture.season};
}

void Standings::add(const Match& match, const std::array<double, 2>& ratings) {
  constexpr std::array kPoints{3, 1, 0};
  constexpr double kUsualPoints = 1.37;  // These two are for each match.
  constexpr double kPointsPerRating = 0.56;
  constexpr double kLargestRating = 0.6;
  Season& season = seasons_[match.division];
  if (match.season < season.year) return;  // A match left over from a season that is past.
  if (match.season != season.year) {
    season = {.year = match.season, .rounds_before = 2 * season.matches / std::max(1, season.rivals() + 1)};
  }
  ++season.matches;
  for (const int side : {0, 1}) {
    const std::size_t team = side == 0 ? match.home : match.away;
    Entry& own = entries_[team] = entry(team, match);
    const auto place = [&] { return std::ranges::lower_bound(season.outlooks, own.outlook, std::greater()); };
    const double left = std::max(season.left_after(own.played + 1), 0.0);
    if (own.played++ > 0) season.outlooks.erase(place());
    own.points += kPoints[side == 0 ? match.result() : kAwayWin - match.result()];
    own.outlook = own.points - kUsualPoints * own.played +
                  left * kPointsPerRating * std::clamp(ratings[side], -kLargestRating, kLargestRating);
    season.outlooks.insert(place(), own.outlook);
  }
}

Motive Standings::motive(std::size_t team, const Fixture& fixture) const {
  // The gap between two teams changes by about this many points a round, as a standard deviation.
  constexpr double kGapSd = 1.8;
  constexpr double kRelegationWeight = 1.5;
  constexpr int kLastMajorPlace = 4;
  const Season& season = seasons_[fixture.division];
  const Entry own = entry(team, fixture);
  Motive motive{.played = own.played};
  const double left = season.left_after(own.played);
  if (season.year != fixture.season || left < 1) return motive;

  const bool is_highest = fixture.division == 0;
  double closeness = 0;
  bool is_settled = true;
  int held = 0;
  int missed = 0;
  for (const int place : is_highest ? places_.highest_division : places_.lower_divisions) {
    const int rank = place > 0 ? place - 1 : season.rivals() + place;
    if (rank < 0 || rank >= season.rivals()) continue;
    const bool holds = own.outlook >= season.outlooks[rank];
    ++(holds ? held : missed);
    const double gap = own.outlook - season.outlooks[holds ? rank + 1 : rank];
    const double weight = place < 0                               ? kRelegationWeight
                          : is_highest && place > kLastMajorPlace ? minor_weight_
                                                                  : 1;
    closeness += weight * std::exp(-gap * gap / (2 * kGapSd * kGapSd * left));
    is_settled &= std::abs(gap) > 3 * left;
  }
  motive.stakes = closeness / left;
  if (own.played == 0) return motive;  // In the first round the table lacks teams, and so seems short.
  motive.left = left;
  if (held + missed == 0) return motive;
  // A runaway leader and a doomed team ease off more than one in mid-table.
  const double at_an_end = held == 0 || missed == 0 ? 1.33 : 1;
  motive.idleness = at_an_end * std::exp(-3.1 * closeness - (left - 1) / 9.2) + (is_settled ? 0.37 : 0);
  return motive;
}

Json Standings::save() const {
  Json saved{{"places", places_.highest_division},
             {"lower_places", places_.lower_divisions},
             {"minor_weight", minor_weight_}};
  for (const Season& season : seasons_)
    visit_season_fields(season, "outlook", FieldWriter{saved["divisions"].emplace_back()});
  for (const Entry& each : entries_) {
    Json& team = saved["teams"].emplace_back();
    team["division"] = each.division;
    visit_entry_fields(each, "outlook", FieldWriter{team});
  }
  return saved;
}

Standings Standings::restore(const Json& saved, std::size_t teams, std::size_t divisions) {
  const bool is_format_2 = !saved.contains("lower_places");
  const char* outlook_key = is_format_2 ? "points" : "outlook";
  Standings standings(teams, divisions,
                      {saved.at("places").get<std::vector<int>>(),
                       saved.at(is_format_2 ? "places" : "lower_places").get<std::vector<int>>()});
  standings.minor_weight_ = is_format_2 ? 1 : saved.at("minor_weight").get<double>();
  for (std::size_t at = 0; at < divisions; ++at) {
    visit_season_fields(standings.seasons_[at], outlook_key, FieldReader{saved.at("divisions").at(at)});
  }
  for (std::size_t at = 0; at < teams; ++at) {
    const Json& team = saved.at("teams").at(at);
    standings.entries_[at].division = saved_position(team.at("division"), divisions);
    visit_entry_fields(standings.entries_[at], outlook_key, FieldReader{team});
  }
  return standings;
}

}  // namespace moviola::football

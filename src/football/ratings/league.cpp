#include "football/ratings/league.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "football/ratings/saved_fields.hpp"

namespace moviola::football {
namespace {

template <class Rating, class Record, class Visit>
void visit_team_fields(Rating& rating, Record& record, const Visit& visit) {
  visit("day", rating.latest.date);
  visit("season", rating.latest.season);
  visit("promoted", rating.promoted);
  visit("play", rating.strength.play);
  visit("finishing", rating.strength.finishing);
  visit("elo", rating.elo);
  visit("pi_home", rating.pi_home);
  visit("pi_away", rating.pi_away);
  visit("average_for", rating.average_for);
  visit("average_against", rating.average_against);
  visit("home_record", record.at_home);
  visit("away_record", record.away);
  visit("season_record", record.this_season);
  visit("home_form", record.home_form);
  visit("away_form", record.away_form);
}

template <class Division, class Visit>
void visit_division_fields(Division& division, const Visit& visit) {
  visit("day", division.clock.date);
  visit("season", division.clock.season);
  visit("first_season", division.first_season);
  for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
    visit(fmt::format("home_{}", kStatisticNames[statistic]), division.typical[statistic].home);
    visit(fmt::format("away_{}", kStatisticNames[statistic]), division.typical[statistic].away);
  }
  visit("mean_play", division.mean_play);
  visit("mean_elo", division.mean_elo);
  visit("mean_pi", division.mean_pi);
}

Roster saved_roster(const Json& entries) {
  Roster roster;
  std::set<std::string> distinct;
  for (const Json& entry : entries) {
    roster.append(entry.at("name").get<std::string>());
    distinct.insert(fold_name(roster.names().back()));
  }
  if (!entries.is_array() || entries.empty() || distinct.size() != entries.size()) {
    throw InputError("expected a list of teams or divisions with distinct names");
  }
  return roster;
}

}  // namespace

League::League(Roster team_names, Roster division_names, const RatingOptions& options)
    : teams(std::move(team_names)),
      divisions(std::move(division_names)),
      records(teams.size()),
      ratings{options, std::vector<TeamRating>(teams.size()), std::vector<DivisionRating>(divisions.size())} {
}

void League::add(const Match& match) {
  records.add(match);
  ratings.add(match);
}

double League::last_date() const {
  double last = kMissing;
  for (const DivisionRating& division : ratings.divisions) last = std::fmax(last, division.clock.date);
  return last;
}

Json League::save() const {
  Json saved{{"division_gap", ratings.options.division_gap}, {"meetings", Json::array()}};
  for (std::size_t at = 0; at < divisions.size(); ++at) {
    Json division{{"name", divisions.names()[at]}};
    visit_division_fields(ratings.divisions[at], FieldWriter{division});
    saved["divisions"].push_back(std::move(division));
  }
  for (std::size_t at = 0; at < teams.size(); ++at) {
    Json team{{"name", teams.names()[at]}, {"division", ratings.teams[at].latest.division}};
    visit_team_fields(ratings.teams[at], records.teams[at], FieldWriter{team});
    saved["teams"].push_back(std::move(team));
  }
  for (const auto& [pair, counts] : records.meetings) {
    saved["meetings"].push_back(Json::array({pair.first, pair.second, counts[0], counts[1], counts[2]}));
  }
  return saved;
}

League League::restore(const Json& saved) {
  League league(saved_roster(saved.at("teams")), saved_roster(saved.at("divisions")),
                {.division_gap = saved.at("division_gap").get<double>()});
  for (std::size_t at = 0; at < league.divisions.size(); ++at) {
    visit_division_fields(league.ratings.divisions[at], FieldReader{saved.at("divisions").at(at)});
  }
  for (std::size_t at = 0; at < league.teams.size(); ++at) {
    const Json& team = saved.at("teams").at(at);
    TeamRating& rating = league.ratings.teams[at];
    visit_team_fields(rating, league.records.teams[at], FieldReader{team});
    rating.latest.division = saved_position(team.at("division"), league.divisions.size());
    league.records.teams[at].season = rating.latest.season;
  }
  for (const Json& meeting : saved.at("meetings")) {
    league.records.meetings[{saved_position(meeting.at(0), league.teams.size()),
                             saved_position(meeting.at(1), league.teams.size())}] = {
        meeting.at(2).get<double>(), meeting.at(3).get<double>(), meeting.at(4).get<double>()};
  }
  constexpr double kFarthestDay = 3e6;
  const auto is_far = [](const TeamRating& team) { return std::abs(team.latest.date) > kFarthestDay; };
  if (std::abs(league.last_date()) > kFarthestDay || std::ranges::any_of(league.ratings.teams, is_far)) {
    throw InputError("a day is out of range");
  }
  return league;
}

}  // namespace moviola::football

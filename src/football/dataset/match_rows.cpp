#include "football/dataset/match_rows.hpp"

#include <fmt/format.h>

namespace moviola::football {
namespace {

constexpr std::array<const char*, 3> kOddsNames = {"odds_1", "odds_x", "odds_2"};
constexpr std::array<const char*, 6> kMarketNames = {
    "market", "market_tempo", "market_home_goals", "market_away_goals", "stakes", "idleness"};

}  // namespace

std::vector<std::string> MatchRows::bookkeeping() {
  std::vector<std::string> names{"date", "season", "division", "home", "away"};
  names.insert(names.end(), kOddsNames.begin(), kOddsNames.end());
  names.insert(names.end(), kMarketNames.begin(), kMarketNames.end());
  return names;
}

std::vector<std::string> MatchRows::outcomes() {
  std::vector<std::string> names{"result", "score"};
  for (const char* statistic : kStatisticNames) {
    for (const char* side : {"home", "away"}) names.push_back(fmt::format("{}_{}", side, statistic));
  }
  return names;
}

void MatchRows::put(double value, std::string_view name, std::string_view second, std::string_view third) {
  if (next_column_ == columns_.size()) {
    Column& column = columns_.emplace_back(Column{.name = std::string(name)});
    for (const std::string_view part : {second, third}) {
      if (!part.empty()) column.name += fmt::format("_{}", part);
    }
  }
  columns_[next_column_++].values.push_back(value);
}

void MatchRows::put_triple(const Triple& triple, std::string_view name) {
  for (std::size_t at = 0; at < triple.size(); ++at) put(triple[at], name, kTripleNames[at]);
}

void MatchRows::put_inputs(const Fixture& fixture, const League& league) {
  const TeamRating home = league.ratings.arriving(fixture.home, fixture);
  const TeamRating away = league.ratings.arriving(fixture.away, fixture);
  const double play = home.strength.play - away.strength.play;
  const Score& typical = league.ratings.divisions[fixture.division].typical[kGoals];
  put(play + home.strength.finishing - away.strength.finishing, "strength");
  put(play, "play");
  put(home.elo - away.elo, "elo");
  put(pi_goal_difference(home, away), "pi");
  put(typical.home - typical.away, "home_advantage");
  for (const auto& [side, team] : {std::pair("home", &home), std::pair("away", &away)}) {
    put(team->promoted, side, "promoted");
    for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
      put(team->average_for[statistic], side, kStatisticNames[statistic], "for");
      put(team->average_against[statistic], side, kStatisticNames[statistic], "against");
    }
  }
  const Records& records = league.records;
  put_triple(records.head_to_head(fixture), "head_to_head");
  put_triple(shares(records.teams[fixture.home].at_home), "home_record");
  put_triple(shares(records.teams[fixture.away].away), "away_record");
  const auto season = records.season_so_far(fixture);
  for (std::size_t at = 0; at < season.size(); ++at) put_triple(season[at], Records::kSeasonNames[at]);
}

void MatchRows::put_market(const Fixture& fixture, const Market& market) {
  const auto [expected, stakes, idleness] = market.forecast(fixture);
  const GoalRates rates = market_rates(expected);
  const std::array values{expected[kLead], expected[kTempo], rates.home, rates.away, stakes, idleness};
  for (std::size_t at = 0; at < values.size(); ++at) put(values[at], kMarketNames[at]);
}

void MatchRows::add(const Match& match, const Snapshot& known) {
  next_column_ = 0;
  origins_.push_back(match.origin);
  put(match.date, "date");
  put(match.season, "season");
  put(static_cast<double>(match.division), "division");
  put(static_cast<double>(match.home), "home");
  put(static_cast<double>(match.away), "away");
  const Score& goals = match.counts[kGoals];
  put(goals.known() ? static_cast<double>(goals.result()) : kMissing, "result");
  put(goals.known() ? static_cast<double>(goals.quiniela_score()) : kMissing, "score");
  for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
    put(match.counts[statistic].home, "home", kStatisticNames[statistic]);
    put(match.counts[statistic].away, "away", kStatisticNames[statistic]);
  }
  for (std::size_t result = 0; result < kOddsNames.size(); ++result)
    put(match.odds[result], kOddsNames[result]);
  put_inputs(match, known.league);
  if (known.market) put_market(match, *known.market);
}

Table MatchRows::finish(const League& league, std::vector<std::string> files) && {
  for (Column& column : columns_) {
    if (column.name == "division") column.levels = league.divisions.names();
    if (column.name == "home" || column.name == "away") column.levels = league.teams.names();
    if (column.name == "score") column.levels = quiniela_scores();
    if (column.name == "result") {
      column.levels = {"1", "X", "2"};
      column.ordered = true;
    }
    if (!column.levels.empty()) column.kind = ColumnKind::text;
    if (column.name == "date") column.kind = ColumnKind::date;
  }
  return {std::move(columns_), {std::move(files), std::move(origins_)}};
}

}  // namespace moviola::football

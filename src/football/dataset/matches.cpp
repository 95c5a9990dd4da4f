#include "football/dataset/matches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "data/read/test_file.hpp"
#include "data/values/dates.hpp"
#include "football/dataset/match_rows.hpp"
#include "football/files/history.hpp"
#include "football/files/layout.hpp"

namespace moviola {
namespace football {
namespace {

RatingOptions read_rating_keys(Parameters& keys) {
  const RatingOptions usual;
  const Range share = Range::between(0, 1);
  return {
      keys.real("elo_k", usual.elo_k, Range::between(0, 400), "Elo points at stake in a drawn match."),
      keys.real("pi_rate", usual.pi_rate, Range::between(0, 0.5), "Learning rate of the pi ratings."),
      keys.real("average_rate", usual.average_rate, share, "Weight of the latest match in the averages."),
      keys.real("play_drift", usual.play_drift, share, "Standard deviation of a year's change in play."),
      keys.real("finishing_drift", usual.finishing_drift, share, "The same for finishing."),
      keys.real("on_target_weight", usual.on_target_weight, share,
                "Trust in shots on target as evidence of play, where goals have 1."),
      keys.real("shot_weight", usual.shot_weight, share, "The same for all shots."),
      keys.real("division_gap", usual.division_gap, share,
                "Strength lost on promotion, or gained on relegation."),
  };
}

/// The row as a match that follows the league's history. It is empty if it cannot be forecast: it is of
/// another league, or the history has gone past it and so its inputs would give its result away.
std::optional<Match> coming_match(const Layout& layout, std::size_t row, const League& league) {
  const std::string named_division = layout.division(row);
  const auto division = league.divisions.find(named_division);
  // A file of fixtures lists every league; but known teams may meet under another heading, as in a play-off.
  if (!named_division.empty() && !division &&
      !(league.teams.find(layout.home(row)) && league.teams.find(layout.away(row)))) {
    return std::nullopt;
  }
  const double next_day = league.last_date() + 1;
  Match match;
  for (const Statistic statistic : {kGoals, kShotsOnTarget, kShots}) {
    match.counts[statistic] = layout.count(statistic, row);
  }
  if (match.counts[kGoals].known() && layout.date(row) < next_day) return std::nullopt;

  static_cast<Fixture&>(match) = layout.pairing(row, league.teams);
  match.date = std::fmax(layout.date(row), next_day);
  match.division = division.value_or(
      std::min(league.ratings.teams[match.home].division, league.ratings.teams[match.away].division));
  match.season = layout.season(row);
  if (std::isnan(match.season)) {
    match.season = league.ratings.divisions[match.division].clock.season_on(match.date);
  }
  match.odds = layout.odds(row);
  return match;
}

/// Fills NewRows::prepared and NewRows::rows.
NewRows coming_rows(const Table& table, const League& league, const std::vector<std::string>& odds_sources) {
  const Layout layout(table, odds_sources);
  NewRows result;
  MatchRows rows;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    auto match = coming_match(layout, row, league);
    if (!match) continue;
    match->origin = table.origins().rows[row];
    rows.add(*match, league);
    result.rows.push_back(row);
  }
  if (result.rows.empty()) {
    throw InputError(fmt::format(
        "{}: there is nothing to forecast: a fixture must be of division {}, and unplayed or later than {}",
        table.origins().files.at(0), fmt::join(league.divisions.names(), " or "),
        format_date(league.last_date())));
  }
  result.prepared = std::move(rows).finish(league, table.origins().files);
  return result;
}

Dataset match_dataset(Table table, std::vector<SourceFile> files, std::vector<std::string> notes) {
  return {.table = std::move(table),
          .files = std::move(files),
          .target = {"result"},
          .bookkeeping = MatchRows::bookkeeping(),
          .outcomes = MatchRows::outcomes(),
          .notes = std::move(notes)};
}

class MatchSource : public DataSource {
 public:
  MatchSource(HistoryOptions history, const RatingOptions& ratings)
      : history_(std::move(history)), ratings_(ratings) {}

  [[nodiscard]] Dataset load(const DataRequest& request) const override {
    History history = load_history(history_, request);
    MatchRows rows;
    const auto league = std::make_shared<const League>(replay(history, rows));
    Dataset dataset = match_dataset(std::move(rows).finish(*league, std::move(history.origin_files)),
                                    std::move(history.files), std::move(history.notes));
    dataset.recipe = [league, odds = history_.odds_sources] {
      return Json{{"type", "matches"}, {"odds", odds}, {"league", league->save()}};
    };
    dataset.timeline.column = "date";
    if (request.test_file) dataset.append_test_file(coming_matches(*request.test_file, *league, request));
    return dataset;
  }

 private:
  [[nodiscard]] Dataset coming_matches(const TestFile& file, const League& league,
                                       const LoadContext& context) const {
    LoadedTable loaded =
        load_test_file(file, layout_reading(history_.files.reading, history_.odds_sources), context);
    NewRows coming = coming_rows(loaded.table, league, history_.odds_sources);
    if (const std::size_t left_out = loaded.table.row_count() - coming.rows.size(); left_out > 0) {
      loaded.notes.push_back(fmt::format(
          "test matches of other divisions, or not later than the history, left out: {}", left_out));
    }
    return match_dataset(std::move(coming.prepared), std::move(loaded.files), std::move(loaded.notes));
  }

  /// The one pass. The league learns of a day's matches only after all of that day's rows are made.
  League replay(const History& history, MatchRows& rows) const {
    League league(history.teams, history.divisions, ratings_);
    auto unlearned = history.played.begin();
    for (const Match& match : history.played) {
      while (unlearned->date < match.date) league.add(*unlearned++);
      rows.add(match, league);
    }
    while (unlearned != history.played.end()) league.add(*unlearned++);
    for (const Match& match : history.unplayed) {
      for (const std::size_t team : {match.home, match.away}) {
        if (std::isnan(league.ratings.teams[team].date)) league.ratings.teams[team].division = match.division;
      }
    }
    return league;
  }

  HistoryOptions history_;
  RatingOptions ratings_;
};

DataSourcePtr make_match_source(Parameters& parameters) {
  HistoryOptions history{
      .files = read_file_keys(parameters, DateOrder::day_first),
      .divisions = parameters.names(
          "divisions", "Every division, from the strongest down. By default they rank in order of name.")};
  for (const Name& source : parameters.names(
           "odds",
           "Prefixes of the odds columns; a match takes the first that it has. By default AvgC, PSC, Avg, "
           "BbAv, B365, WH.")) {
    history.odds_sources.push_back(source.text);
  }
  if (history.odds_sources.empty()) history.odds_sources = usual_odds_sources();
  return std::make_shared<MatchSource>(
      std::move(history), parameters.group("ratings", "How the ratings learn.", read_rating_keys));
}

NewRows prepare_fixtures(const Json& recipe, const std::filesystem::path& file, const Node& reading,
                         const std::vector<std::string>& /*text_columns*/) {
  const League league = League::restore(recipe.at("league"));
  const auto odds_sources = recipe.at("odds").get<std::vector<std::string>>();
  const ReadOptions options = read_reading_keys(reading, DateOrder::day_first);
  LoadedTable loaded = read_as_written(file, layout_reading(options, odds_sources));
  NewRows rows = coming_rows(loaded.table, league, odds_sources);
  rows.as_written = std::move(loaded.as_written);
  return rows;
}

}  // namespace
}  // namespace football

DatasetType matches_dataset_type() {
  return {"matches",
          "A row per football match, from football-data.co.uk or engsoccerdata files, with ratings and form "
          "from earlier dates only. The target is `result`: 1, X or 2.",
          football::make_match_source, football::prepare_fixtures};
}

}  // namespace moviola

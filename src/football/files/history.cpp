#include "football/files/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "data/values/dates.hpp"
#include "football/files/layout.hpp"

namespace moviola::football {
namespace {

std::string division_or_first(const Layout& layout, std::size_t row) {
  const std::string name = layout.division(row);
  return name.empty() ? "1" : name;
}

Roster rank_divisions(const Layout& layout, std::size_t rows, const std::vector<Name>& given) {
  Roster divisions;
  for (const Name& name : given) divisions.add(name.text);
  if (!given.empty()) return divisions;
  std::set<std::string> names;
  for (std::size_t row = 0; row < rows; ++row) names.insert(division_or_first(layout, row));
  for (const std::string& name : names) divisions.add(name);
  return divisions;
}

std::vector<Match> read_matches(const Table& table, const HistoryOptions& options, History& history) {
  const Layout layout(table, options.odds_sources);
  layout.require_results();
  history.divisions = rank_divisions(layout, table.row_count(), options.divisions);
  std::vector<Match> matches;
  matches.reserve(table.row_count());
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    Match match;
    match.date = layout.date(row);
    match.season = layout.season(row);
    match.division = history.divisions.require(division_or_first(layout, row), "division", table.place(row));
    match.home = history.teams.add(layout.home(row));
    match.away = history.teams.add(layout.away(row));
    layout.require_two_teams(match, row);
    for (const Statistic statistic : {kGoals, kShotsOnTarget, kShots}) {
      match.counts[statistic] = layout.count(statistic, row);
    }
    match.odds = layout.odds(row);
    match.origin = table.origins().rows[row];
    if (!std::isnan(match.date)) {
      matches.push_back(match);
    } else if (match.counts[kGoals].known()) {
      throw InputError(fmt::format("{}: the match has a result but no date", table.place(row)));
    } else {
      history.unplayed.push_back(match);
    }
  }
  return matches;
}

/// Takes from a second copy of a match what the first lacks.
void merge_copy(Match& first, const Match& copy, const History& history) {
  if (first.counts[kGoals] != copy.counts[kGoals]) {
    const RowOrigins both{history.origin_files, {first.origin, copy.origin}};
    throw InputError(fmt::format("{}: {} v {} on {} has another score at {}", both.place(1),
                                 history.teams.names()[copy.home], history.teams.names()[copy.away],
                                 format_date(copy.date), both.place(0)));
  }
  for (const Statistic statistic : {kShotsOnTarget, kShots}) {
    if (!first.counts[statistic].known()) first.counts[statistic] = copy.counts[statistic];
  }
  if (std::isnan(first.odds[kDraw])) first.odds = copy.odds;
}

void note_count(History& history, std::size_t count, std::string_view what) {
  if (count > 0) history.notes.push_back(fmt::format("{}: {}", what, count));
}

}  // namespace

History load_history(const HistoryOptions& options, const LoadContext& context) {
  FileSet files = options.files;
  files.reading = layout_reading(files.reading, options.odds_sources);
  LoadedTable loaded = load_files(files, context);
  History history{.origin_files = loaded.table.origins().files,
                  .files = std::move(loaded.files),
                  .notes = std::move(loaded.notes)};
  std::vector<Match> matches = read_matches(loaded.table, options, history);
  const auto& names = history.teams.names();
  const auto identity = [&](const Match& match) {
    return std::tie(match.date, match.division, names[match.home], names[match.away]);
  };
  std::ranges::stable_sort(matches, {}, identity);

  std::vector<SeasonClock> clocks(history.divisions.size());
  std::size_t copies = 0;
  for (Match& match : matches) {
    SeasonClock& clock = clocks[match.division];
    if (std::isnan(match.season)) match.season = clock.season_on(match.date);
    if (!match.counts[kGoals].known()) {
      history.unplayed.push_back(match);
    } else if (!history.played.empty() && identity(history.played.back()) == identity(match)) {
      merge_copy(history.played.back(), match, history);
      ++copies;
    } else {
      history.played.push_back(match);
      clock = {match.date, match.season};
    }
  }
  if (history.played.empty()) {
    throw InputError(fmt::format("{}: no match has a result", history.origin_files.at(0)));
  }
  note_count(history, history.unplayed.size(), "fixtures without a result, left out");
  note_count(history, copies, "repeats of a match, left out");
  return history;
}

}  // namespace moviola::football

#include "football/files/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "data/values/dates.hpp"
#include "football/files/likeness.hpp"

namespace moviola::football {
namespace {

/// Keeps apart the teams, or the divisions, that have one name in two countries.
class NamesByCountry {
 public:
  void see(const std::string& name, const std::string& country) {
    if (!country.empty()) countries_[plain_name(name)].insert(plain_name(country));
  }
  [[nodiscard]] std::string name(const std::string& name, const std::string& country) const {
    return !country.empty() && countries_.at(plain_name(name)).size() > 1 ? in_country(name, country) : name;
  }

 private:
  std::map<std::string, std::set<std::string>> countries_;
};

std::string division_or_first(const Layout& layout, std::size_t row) {
  const std::string name = layout.division(row);
  return name.empty() ? "1" : name;
}

std::vector<Match> read_matches(const Table& table, const HistoryOptions& options, History& history) {
  const Layout layout(table, options.layout);
  layout.require_results();
  Roster& teams = history.teams;
  teams.set_aliases(options.aliases);
  NamesByCountry team_names;
  NamesByCountry division_names;
  std::set<std::pair<std::string, std::string>> divisions;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string country = layout.country(row);
    divisions.emplace(division_or_first(layout, row), country);
    if (country.empty()) continue;
    history.countries.add(country);
    for (const std::string* team : {&layout.home(row), &layout.away(row)})
      team_names.see(teams.resolve(*team), country);
  }
  for (const auto& [name, country] : divisions) division_names.see(name, country);
  for (const Name& name : options.divisions) history.divisions.add(name.text);
  if (options.divisions.empty()) {
    for (const auto& [name, country] : divisions) history.divisions.add(division_names.name(name, country));
  }

  std::vector<Match> matches;
  matches.reserve(table.row_count());
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    Match match = layout.match(row);
    const std::string country = layout.country(row);
    match.division = history.divisions.require(division_names.name(division_or_first(layout, row), country),
                                               "division", table.place(row));
    match.home = teams.add(team_names.name(teams.resolve(layout.home(row)), country));
    match.away = teams.add(team_names.name(teams.resolve(layout.away(row)), country));
    layout.require_two_teams(match, row);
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
  if (!first.red_cards.known()) first.red_cards = copy.red_cards;
  if (std::isnan(first.odds[kDraw])) first.odds = copy.odds;
  if (std::isnan(first.goal_odds[0])) first.goal_odds = copy.goal_odds;
}

/// Points out a club that is last seen within a year or so before a near namesake is first seen.
void note_namesakes(History& history) {
  constexpr double kLongestGap = 400;
  constexpr std::size_t kMostNotes = 20;
  const std::vector<std::string>& names = history.teams.names();
  std::vector<double> first(names.size(), kMissing);
  std::multimap<double, std::size_t> by_last_date;
  std::vector<double> last = first;
  for (const auto* matches : {&history.played, &history.unplayed}) {
    for (const Match& match : *matches) {
      for (const std::size_t team : {match.home, match.away}) {
        first[team] = std::fmin(first[team], match.date);
        last[team] = std::fmax(last[team], match.date);
      }
    }
  }
  for (std::size_t team = 0; team < names.size(); ++team) {
    if (!std::isnan(last[team])) by_last_date.emplace(last[team], team);
  }
  const std::vector<ClubName> clubs(names.begin(), names.end());
  std::size_t noted = 0;
  for (const auto& entry : by_last_date) {
    const std::size_t later = entry.second;
    for (auto gone = by_last_date.lower_bound(first[later] - kLongestGap); gone->first < first[later];
         ++gone) {
      if (clubs[later].likeness(clubs[gone->second]) < ClubName::kNamesakes) continue;
      history.notes.push_back(fmt::format(
          "'{0}' is last seen on {1}, and '{2}' first on {3}; if they are one club, set `aliases: {{{0}: "
          "{2}}}`",
          names[gone->second], format_date(gone->first), names[later], format_date(first[later])));
      if (++noted == kMostNotes) return;
    }
  }
}

void note_count(History& history, std::size_t count, std::string_view what) {
  if (count > 0) history.notes.push_back(fmt::format("{}: {}", what, count));
}

}  // namespace

History load_history(const HistoryOptions& options, const LoadContext& context) {
  FileSet files = options.files;
  files.reading = layout_reading(files.reading, options.layout);
  LoadedTable loaded = load_files(files, context);
  for (const auto& [from, to] : options.layout.renames) {
    if (loaded.table.find(from) != nullptr) continue;
    throw InputError(fmt::format("{}: `rename` names the column '{}', which no file has",
                                 loaded.table.origins().files.at(0), from));
  }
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
  std::size_t cut_off = 0;
  for (Match& match : matches) {
    SeasonClock& clock = clocks[match.division];
    if (std::isnan(match.season)) match.season = clock.season_on(match.date);
    if (!match.counts[kGoals].known() || match.date >= options.before) {
      cut_off += match.counts[kGoals].known() ? 1 : 0;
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
    throw InputError(fmt::format("{}: no match has a result{}", history.origin_files.at(0),
                                 cut_off > 0 ? " before " + format_date(options.before) : ""));
  }
  note_count(history, history.unplayed.size() - cut_off, "fixtures without a result, left out");
  note_count(history, cut_off, "matches from the date `before` on, left out");
  note_count(history, copies, "repeats of a match, left out");
  note_namesakes(history);
  return history;
}

}  // namespace moviola::football

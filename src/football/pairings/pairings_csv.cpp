#include "football/pairings/pairings_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "data/csv/csv_writer.hpp"
#include "data/fetch/files.hpp"
#include "data/values/dates.hpp"
#include "football/files/layout.hpp"
#include "football/pairings/pairing_table.hpp"

namespace moviola::football {
namespace {

double date_option(std::string_view option, const std::string& text) {
  if (const auto date = parse_iso_date(text)) return *date;
  throw InputError(fmt::format("{} must be a date such as 2007-01-01, not '{}'", option, text));
}

std::vector<std::size_t> listed_teams(const History& history, const PairingsOptions& options) {
  std::istringstream lines(decode_text(read_file(options.teams), options.encoding, options.teams));
  std::vector<std::size_t> teams;
  std::string name;
  for (int line = 1; std::getline(lines, name); ++line) {
    if (name.ends_with('\r')) name.pop_back();
    if (fold_name(name).empty()) continue;
    const std::string place = fmt::format("{}:{}", options.teams, line);
    const std::size_t team = history.teams.require(name, "team", place);
    if (std::ranges::count(teams, team) > 0)
      throw InputError(fmt::format("{}: '{}' is listed twice", place, name));
    teams.push_back(team);
  }
  if (teams.size() < 2)
    throw InputError(fmt::format("{}: list at least two teams, one a line", options.teams));
  return teams;
}

std::vector<std::size_t> teams_of_season(const History& history, const PairingsOptions& options) {
  const std::size_t division =
      options.division.empty() ? 0 : history.divisions.require(options.division, "division", "--division");
  std::map<std::string, std::size_t> by_name;
  for (const auto* matches : {&history.played, &history.unplayed}) {
    for (const Match& match : *matches) {
      if (match.season != options.season || match.division != division) continue;
      for (const std::size_t team : {match.home, match.away}) by_name[history.teams.names()[team]] = team;
    }
  }
  if (by_name.empty()) {
    throw InputError(
        fmt::format("--season: division {} has no match in {}; the history runs from season {} to {}",
                    history.divisions.names()[division], options.season, history.played.front().season,
                    history.played.back().season));
  }
  std::vector<std::size_t> teams;
  teams.reserve(by_name.size());
  for (const auto& [name, team] : by_name) teams.push_back(team);
  return teams;
}

class PairingWriter {
 public:
  explicit PairingWriter(const PairingTable& table) : table_(table) {
    for (const std::string& name : PairingTable::input_names()) csv_.text(name);
    csv_.text("label").end_row();
  }
  void add(const Fixture& fixture, std::optional<Result> result) {
    for (const double input : table_.inputs(fixture)) csv_.number(input);
    csv_.number(result ? static_cast<double>(*result) + 1 : kMissing).end_row();
  }
  std::string take() { return std::move(csv_.buffer); }

 private:
  const PairingTable& table_;
  CsvWriter csv_;
};

/// Each listed pairing is labelled by its first match among `later`, if there is one.
void write_listed_matches(const History& history, const std::vector<Match>& later, const PairingTable& table,
                          const std::string& file, const ReadOptions& reading, PairingWriter& writer) {
  std::map<std::pair<std::size_t, std::size_t>, Result> results;
  for (const Match& match : later) results.emplace(std::pair(match.home, match.away), match.result());
  const Table listed = read_table(file, layout_reading(reading, {})).table;
  const Layout layout(listed, {});
  for (std::size_t row = 0; row < listed.row_count(); ++row) {
    const Fixture fixture{.home = history.teams.require(layout.home(row), "team", listed.place(row)),
                          .away = history.teams.require(layout.away(row), "team", listed.place(row))};
    layout.require_two_teams(fixture, row);
    if (!table.covers(fixture)) {
      throw InputError(fmt::format("{}: '{}' and '{}' are not both among the table's teams",
                                   listed.place(row), layout.home(row), layout.away(row)));
    }
    const auto found = results.find({fixture.home, fixture.away});
    writer.add(fixture, found == results.end() ? std::nullopt : std::optional(found->second));
  }
}

}  // namespace

std::string pairings_csv(const PairingsOptions& options) {
  const double before = date_option("--before", options.before);
  const double until = options.until.empty() ? HUGE_VAL : date_option("--until", options.until);
  if (until <= before) throw InputError("--until must be later than --before");
  FileSet files{.reading = {.encoding = options.encoding,
                            .date_order = DateOrder::day_first,
                            .long_rows = LongRows::trim}};
  for (const std::string& path : options.history) files.paths.push_back({path});
  const History history = load_history({.files = files}, {});
  const auto teams =
      options.teams.empty() ? teams_of_season(history, options) : listed_teams(history, options);
  if (teams.size() > kMaxPairingTeams) {
    throw InputError(
        fmt::format("a table of pairings takes at most {} teams, not {}", kMaxPairingTeams, teams.size()));
  }
  const PairingTable table(history, teams, options.season, before);
  std::vector<Match> later;
  std::ranges::copy_if(history.played, std::back_inserter(later), [&](const Match& match) {
    return match.season == options.season && match.date >= before && match.date < until &&
           table.covers(match);
  });

  PairingWriter writer(table);
  if (!options.matches.empty()) {
    write_listed_matches(history, later, table, options.matches, files.reading, writer);
  } else if (!options.until.empty()) {
    for (const Match& match : later) writer.add(match, match.result());
  } else {
    for (const std::size_t home : teams) {
      for (const std::size_t away : teams) {
        const Fixture fixture{.home = home, .away = away};
        if (home != away) writer.add(fixture, table.commonest_result(fixture));
      }
    }
  }
  return writer.take();
}

}  // namespace moviola::football

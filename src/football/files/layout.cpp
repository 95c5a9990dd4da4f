#include "football/files/layout.hpp"

#include <fmt/format.h>

#include <charconv>

namespace moviola::football {
namespace {

using Headings = std::vector<std::string>;

struct KnownHeadings {
  Headings home{"HomeTeam", "home"};
  Headings away{"AwayTeam", "visitor", "away"};
  Headings division{"Div", "tier", "division", "League"};
  Headings date{"Date"};
  Headings season{"Season"};
  std::array<std::array<Headings, 2>, kStatistics> counts{{
      {Headings{"FTHG", "HG", "hgoal", "home_goals"}, Headings{"FTAG", "AG", "vgoal", "away_goals"}},
      {Headings{"HST", "home_on_target"}, Headings{"AST", "away_on_target"}},
      {Headings{"HS", "home_shots"}, Headings{"AS", "away_shots"}},
  }};
};

constexpr std::array<char, 3> kOddsSuffixes = {'H', 'D', 'A'};

Layout::Field field_of(const Table& table, const Headings& headings) {
  Layout::Field field;
  for (const std::string& heading : headings) {
    if (const Column* column = table.find(heading)) field.push_back(column);
  }
  return field;
}

void require_field(const Table& table, const Headings& headings, std::string_view what) {
  if (!field_of(table, headings).empty()) return;
  throw InputError(fmt::format("{}: no column gives {}; name it {}", table.origins().files.at(0), what,
                               fmt::join(headings, " or ")));
}

}  // namespace

std::vector<std::string> usual_odds_sources() { return {"AvgC", "PSC", "Avg", "BbAv", "B365", "WH"}; }

ReadOptions layout_reading(ReadOptions reading, const std::vector<std::string>& odds_sources) {
  const KnownHeadings known;
  const auto append = [](Headings& to, const Headings& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  for (const Headings& headings : {known.home, known.away, known.division, known.season}) {
    append(reading.text_columns, headings);
    append(reading.only_columns, headings);
  }
  append(reading.only_columns, known.date);
  for (const auto& sides : known.counts) {
    for (const Headings& headings : sides) append(reading.only_columns, headings);
  }
  for (const std::string& source : odds_sources) {
    for (const char suffix : kOddsSuffixes) reading.only_columns.push_back(source + suffix);
  }
  return reading;
}

Layout::Layout(const Table& table, const std::vector<std::string>& odds_sources) : table_(table) {
  const KnownHeadings known;
  require_field(table, known.home, "the home team");
  require_field(table, known.away, "the away team");
  home_ = field_of(table, known.home);
  away_ = field_of(table, known.away);
  division_ = field_of(table, known.division);
  date_ = field_of(table, known.date);
  season_ = field_of(table, known.season);
  for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
    for (const int side : {0, 1}) counts_[statistic][side] = field_of(table, known.counts[statistic][side]);
  }
  for (const std::string& source : odds_sources) {
    auto& fields = odds_.emplace_back();
    for (const Result result : {kHomeWin, kDraw, kAwayWin}) {
      fields[result] = field_of(table, {source + kOddsSuffixes[result]});
    }
  }
}

void Layout::require_results() const {
  const KnownHeadings known;
  require_field(table_, known.date, "the date");
  require_field(table_, known.counts[kGoals][0], "the home team's goals");
  require_field(table_, known.counts[kGoals][1], "the away team's goals");
}

void Layout::refuse(std::size_t row, const Column& column, std::string_view wanted) const {
  throw InputError(fmt::format("{}: column '{}' must hold {}, not '{}'", table_.place(row), column.name,
                               wanted, column.text(row)));
}

const Column* Layout::column_of(const Field& field, std::size_t row, ColumnKind kind) const {
  for (const Column* column : field) {
    if (!column->fault.empty()) throw InputError(column->fault);
    if (std::isnan(column->values[row])) continue;
    if (column->kind != kind) refuse(row, *column, fmt::format("values of type {}", kind_name(kind)));
    return column;
  }
  return nullptr;
}

const std::string& Layout::team(const Field& field, std::size_t row, std::string_view side) const {
  const Column* column = column_of(field, row, ColumnKind::text);
  if (column == nullptr) throw InputError(fmt::format("{}: the {} team is missing", table_.place(row), side));
  return column->levels[static_cast<std::size_t>(column->values[row])];
}

std::string Layout::division(std::size_t row) const {
  const Column* column = column_of(division_, row, ColumnKind::text);
  return column != nullptr ? column->text(row) : "";
}

double Layout::date(std::size_t row) const {
  const Column* column = column_of(date_, row, ColumnKind::date);
  return column != nullptr ? std::floor(column->values[row]) : kMissing;
}

double Layout::season(std::size_t row) const {
  const Column* column = column_of(season_, row, ColumnKind::text);
  if (column == nullptr) return kMissing;
  const std::string text = column->text(row);
  int year = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), year).ec != std::errc()) {
    refuse(row, *column, "a season such as 2006 or 2006/2007");
  }
  return year;
}

double Layout::whole_number(const Field& field, std::size_t row) const {
  const Column* column = column_of(field, row, ColumnKind::number);
  if (column == nullptr) return kMissing;
  const double value = column->values[row];
  if (value < 0 || value > 999 || value != std::floor(value))
    refuse(row, *column, "a whole number from 0 to 999");
  return value;
}

Score Layout::count(Statistic statistic, std::size_t row) const {
  const Score score{whole_number(counts_[statistic][0], row), whole_number(counts_[statistic][1], row)};
  if (statistic == kGoals && std::isnan(score.home) != std::isnan(score.away)) {
    throw InputError(fmt::format("{}: only one team's goals are given", table_.place(row)));
  }
  return score.known() ? score : Score();
}

Odds Layout::odds(std::size_t row) const {
  for (const auto& fields : odds_) {
    Odds odds = kNoOdds;
    for (const Result result : {kHomeWin, kDraw, kAwayWin}) {
      if (const Column* column = column_of(fields[result], row, ColumnKind::number)) {
        odds[result] = column->values[row];
      }
    }
    // Some files have 0 where no price was offered.
    if (odds[kHomeWin] >= 1 && odds[kDraw] >= 1 && odds[kAwayWin] >= 1) return odds;
  }
  return kNoOdds;
}

Fixture Layout::pairing(std::size_t row, const Roster& teams) const {
  const std::string place = table_.place(row);
  const Fixture fixture{.home = teams.require(home(row), "team", place),
                        .away = teams.require(away(row), "team", place)};
  require_two_teams(fixture, row);
  return fixture;
}

void Layout::require_two_teams(const Fixture& fixture, std::size_t row) const {
  if (fixture.home != fixture.away) return;
  throw InputError(fmt::format("{}: '{}' cannot play itself", table_.place(row), home(row)));
}

}  // namespace moviola::football

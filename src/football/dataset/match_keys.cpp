#include "football/dataset/match_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "data/values/dates.hpp"

namespace moviola::football {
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

Places read_places(Parameters& keys) {
  const auto read = [&](Parameters::Key key, const std::vector<int>& usual, Parameters::Help help) {
    std::vector<int> places = keys.integers(key, usual, Range::between(-100, 100), help);
    keys.require(std::ranges::count(places, 0) == 0, key, "there is no place 0");
    return places;
  };
  Places places;
  places.highest_division =
      read("places", places.highest_division,
           "The places that teams fight for: 4 is one of the first four, and -3 one above the last three.");
  places.lower_divisions =
      read("lower_places", keys.has("places") ? places.highest_division : places.lower_divisions,
           "The same below the highest division. If only `places` is given, it holds there too.");
  return places;
}

MarketOptions read_market_keys(Parameters& keys) {
  const MarketOptions usual;
  return {keys.real("season_drift", usual.season_drift, Range::between(0, 1),
                    "Standard deviation of the change in a team's level between seasons. Smaller changes "
                    "follow in the first rounds."),
          keys.real("form_spread", usual.form_spread, Range::between(0, 1),
                    "Standard deviation of a team's form, which halves in 33 days."),
          keys.real("result_weight", usual.result_weight, Range::between(0, 10),
                    "How far a match's goals and shots move the ratings beyond its odds; 1 is as far as they "
                    "move the bookmakers."),
          read_places(keys)};
}

std::vector<std::pair<Name, Name>> read_name_pairs(Parameters& parameters, Parameters::Key key,
                                                   std::string_view example, Parameters::Help help) {
  std::vector<std::pair<Name, Name>> pairs;
  const auto mapping = parameters.node(key, help);
  if (!mapping) return pairs;
  const std::string form = fmt::format("'{}' must be a mapping of names, as in {}", key, example);
  if (!mapping->is_map()) throw InputError(mapping->location(), form);
  std::set<std::string> seen;
  for (const auto& [from, to] : mapping->entries()) {
    if (to.text().empty()) throw InputError(from.location, form);
    if (!seen.insert(plain_name(from.text)).second) {
      throw InputError(from.location, fmt::format("'{}' is listed twice", from.text));
    }
    pairs.emplace_back(from, Name{to.text(), to.location()});
  }
  return pairs;
}

}  // namespace

void read_spelling_keys(Parameters& parameters, LayoutOptions& layout, Aliases& aliases) {
  const std::vector<std::string> headings = known_headings(layout.odds_sources);
  for (const auto& [from, to] :
       read_name_pairs(parameters, "rename", "{Local: HomeTeam}",
                       "`{name in the file: a heading that is understood}`, such as `{Local: HomeTeam}`.")) {
    if (std::ranges::find(headings, fold_name(to.text), fold_name) == headings.end()) {
      throw InputError(to.location, unknown_name("heading", to.text, headings));
    }
    layout.renames[from.text] = to.text;
  }
  const auto pairs =
      read_name_pairs(parameters, "aliases", "{Roda JC: Roda}",
                      "`{another spelling of a team: the one to use}`, such as `{Roda JC: Roda}`.");
  for (const auto& [from, to] : pairs) aliases[from.text] = to.text;
  Roster roster;
  roster.set_aliases(aliases);
  for (const auto& [from, to] : pairs) {
    const std::string further = roster.resolve(to.text);
    if (plain_name(further) == plain_name(to.text)) continue;
    throw InputError(to.location,
                     fmt::format("'{}' is itself an alias of '{}'; lead both to one name", to.text, further));
  }
}

MatchOptions MatchOptions::read(Parameters& parameters) {
  HistoryOptions history{
      .files = read_file_keys(parameters, DateOrder::day_first),
      .divisions = parameters.names(
          "divisions", "Every division, from the strongest down. By default they rank in order of name."),
      .layout = {texts_of(parameters.names(
          "odds",
          "Prefixes of the odds columns; a match takes the first that it has. By default AvgC, PSC, Avg, "
          "BbAv, B365, WH."))}};
  if (!parameters.has("long_rows")) history.files.reading.long_rows = LongRows::trim;
  if (history.layout.odds_sources.empty()) history.layout.odds_sources = usual_odds_sources();
  read_spelling_keys(parameters, history.layout, history.aliases);
  if (const auto before = parameters.optional_name(
          "before",
          "A date, YYYY-MM-DD. Matches from then on count as not yet played, to replay a past week.")) {
    const auto date = parse_iso_date(before->text);
    parameters.require(date.has_value(), "before", "'before' must be a date such as 2024-03-04");
    history.before = date.value_or(history.before);
  }
  return {
      std::move(history),
      parameters.choice<const char*>("target", {{"result", "result"}, {"score", "score"}},
                                     "1, X or 2; or the quiniela's score, from 0-0 to M-M."),
      parameters.choice<bool>("update", {{"day", false}, {"week", true}},
                              "Whether a result enters the inputs on the next day or the next Monday. Odds "
                              "always wait for Monday."),
      parameters.group("ratings", "How the ratings learn from goals and shots.", read_rating_keys),
      parameters.group("market", "How the market's ratings learn from odds.", read_market_keys)};
}

}  // namespace moviola::football

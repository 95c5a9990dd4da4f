#include "football/ratings/market.hpp"

#include <algorithm>

#include "football/prices.hpp"
#include "football/ratings/saved_fields.hpp"

namespace moviola::football {
namespace {

/// By Aspect: how unsure the filter is of a level, as standard deviations.
struct LevelSpreads {
  double joiner;
  double weekly;
  double summer;  ///< These two are shares of the option `season_drift`.
  double opening_rounds;
};
constexpr std::array<LevelSpreads, kAspects> kLevelSpreads{
    {{0.045, 0.0046, 1, 0.65}, {0.036, 0.003, 0.5, 0}}};

/// By Aspect: the goal difference and the sum of goals, less what was expected. A freak score counts for
/// less.
std::array<double, kAspects> goal_surprise(const Score& goals, const GoalRates& rates) {
  constexpr double kLargest = 6;
  const double home = std::min(goals.home - rates.home, kLargest);
  const double away = std::min(goals.away - rates.away, kLargest);
  return {home - away, home + away};
}

/// The fourth goal of a rout says less than the first.
double tempered(double goals) { return 4 * std::tanh(goals / 4); }

template <class Team, class Visit>
void visit_market_team(Team& team, bool has_rules, const Visit& visit) {
  visit("day", team.latest.date);
  visit("season", team.latest.season);
  visit("level", team.ratings[kLead].level);
  visit("form", team.ratings[kLead].form);
  visit("tempo_level", team.ratings[kTempo].level);
  visit("tempo_form", team.ratings[kTempo].form);
  if (!has_rules) return;
  visit("home_edge", team.home_edge.level);
  visit("average_level", team.average_level);
  visit("suspensions", team.suspensions);
}

template <class Division, class Visit>
void visit_market_division(Division& division, bool has_rules, const Visit& visit) {
  visit("first_season", division.first_season);
  visit("home_advantage", division.base[kLead].level);
  visit("tempo", division.base[kTempo].level);
  visit("mean_level", division.mean_level[kLead]);
  visit("mean_tempo_level", division.mean_level[kTempo]);
  if (!has_rules) return;
  visit("day", division.date);
  visit("home_form", division.base[kLead].form);
  visit("tempo_form", division.base[kTempo].form);
  visit("motive_weight", division.motive_weight.level);
}

}  // namespace

Market::Market(std::size_t teams, std::size_t divisions, const MarketOptions& options)
    : options_(options), teams_(teams), divisions_(divisions), standings_(teams, divisions, options.places) {}

Market::Side Market::arriving(std::size_t team, const Fixture& fixture) const {
  constexpr double kFounderSpread = 0.3;
  constexpr double kHomeEdgeSpread = 0.0037;
  const MarketDivision& division = divisions_[fixture.division];
  const Appearance& latest = teams_[team].latest;
  const bool is_new = latest.is_forgotten_by(fixture.date);
  const bool moved = latest.division != fixture.division;
  const bool new_season = latest.season != fixture.season;
  Side side{is_new ? MarketTeam{.home_edge = {.level_variance = squared(kHomeEdgeSpread)}} : teams_[team],
            standings_.motive(team, fixture)};
  MarketTeam& arrived = side.team;
  arrived.latest = Appearance::in(fixture);
  double& lead = arrived.ratings[kLead].level;
  if (new_season) lead += rules_.summer_return * (arrived.average_level - lead);
  for (const Aspect aspect : {kLead, kTempo}) {
    const SeasonStarts& starts = rules_.starts[aspect];
    const LevelSpreads& spreads = kLevelSpreads[aspect];
    Belief& rating = arrived.ratings[aspect];
    const auto level_at = [&](const SeasonStart& start) {
      const double above_mean = rating.level - divisions_[latest.division].mean_level[aspect];
      return division.mean_level[aspect] + start.kept * above_mean + start.shift;
    };
    const auto place = [&](const SeasonStart& start, double spread) {
      rating = {.level = level_at(start),
                .level_variance = squared(spread),
                .form_variance = squared(options_.form_spread)};
    };
    if (is_new && is_first_season(division.first_season, fixture.season)) {
      place({}, kFounderSpread);
    } else if (is_new) {
      place({.shift = fixture.division == 0 ? starts.top_newcomer : starts.newcomer}, spreads.joiner);
    } else if (moved) {
      place(latest.rise_to(fixture) > 0 ? starts.promoted : starts.relegated, spreads.joiner);
    } else {
      rating.let_time_pass(fixture.date - latest.date, options_.form_spread, spreads.weekly);
      if (new_season) rating.level = level_at(starts.staying);
      // The bookmakers take some rounds to make up their minds about a new squad.
      rating.level_variance +=
          squared(options_.season_drift) *
          (new_season ? squared(spreads.summer)
                      : squared(spreads.opening_rounds) * std::exp(-side.motive.played / 7.0));
    }
  }
  if (new_season || moved) {
    arrived.average_level = lead;
    arrived.suspensions = 0;
  }
  return side;
}

Market::Meeting Market::meeting(const Fixture& fixture) const {
  constexpr double kFormSpread = 0.0044;
  constexpr double kWeeklyDrift = 0.001;
  Meeting met{arriving(fixture.home, fixture), arriving(fixture.away, fixture), divisions_[fixture.division]};
  const double days = std::fmax(fixture.date - met.division.date, 0);
  for (Belief& base : met.division.base) base.let_time_pass(days, kFormSpread, kWeeklyDrift);
  met.division.date = fixture.date;
  return met;
}

double Market::lead_from_motives(const Meeting& meeting) const {
  const auto gain = [&](const Side& side, const Side& other) {
    const double rating = side.team.ratings[kLead].sum() - meeting.division.mean_level[kLead];
    return side.motive.stakes * (rules_.per_stakes + rules_.per_stakes_against_idle * other.motive.idleness) -
           side.motive.idleness * rules_.per_idleness * (1 + rules_.idleness_per_rating * rating);
  };
  return gain(meeting.home, meeting.away) - gain(meeting.away, meeting.home);
}

std::array<double, kAspects> Market::expected(const Meeting& meeting) const {
  const auto& [home, away, division] = meeting;
  const double tempo = home.team.ratings[kTempo].sum() + away.team.ratings[kTempo].sum();
  const double gap = (home.team.ratings[kLead].sum() - away.team.ratings[kLead].sum()) *
                     std::exp(-rules_.levelling * (tempo - 2 * division.mean_level[kTempo]));
  const double home_advantage =
      division.base[kLead].sum() + home.team.home_edge.level + away.team.home_edge.level -
      rules_.opening_home_loss * std::exp(-(home.motive.played + away.motive.played) / 8.0);
  return {home_advantage + gap + away.team.suspensions - home.team.suspensions +
              division.motive_weight.level * lead_from_motives(meeting),
          division.base[kTempo].sum() + tempo +
              rules_.tempo_per_idleness * (home.motive.idleness + away.motive.idleness)};
}

MarketForecast Market::forecast(const Fixture& fixture) const {
  const Meeting met = meeting(fixture);
  return {expected(met), met.home.motive.stakes - met.away.motive.stakes,
          met.home.motive.idleness - met.away.motive.idleness};
}

double Market::rating(std::size_t team, Aspect aspect) const {
  return teams_[team].ratings[aspect].sum() - divisions_[teams_[team].latest.division].mean_level[aspect];
}

void Market::learn(Meeting& meeting, const std::array<double, kAspects>& miss,
                   const std::array<double, kAspects>& noise) const {
  // Standard deviations of the change with each match.
  constexpr double kHomeEdgeDrift = 0.0002;
  constexpr double kMotiveWeightDrift = 0.005;
  constexpr double kLastRoundsFormDrift = 0.03;
  MarketTeam& home = meeting.home.team;
  MarketTeam& away = meeting.away.team;
  MarketDivision& division = meeting.division;
  const double lateness = std::exp(-(meeting.home.motive.left + meeting.away.motive.left) / 6);
  for (MarketTeam* team : {&home, &away}) {
    team->home_edge.level_variance += squared(kHomeEdgeDrift);
    team->ratings[kLead].form_variance += squared(kLastRoundsFormDrift) * lateness;
  }
  division.motive_weight.level_variance += squared(kMotiveWeightDrift);
  observe({{division.base[kLead]},
           {home.ratings[kLead]},
           {away.ratings[kLead], -1},
           {home.home_edge},
           {away.home_edge},
           {division.motive_weight, lead_from_motives(meeting)}},
          miss[kLead], noise[kLead]);
  observe({{division.base[kTempo]}, {home.ratings[kTempo]}, {away.ratings[kTempo]}}, miss[kTempo],
          noise[kTempo]);
}

/// The odds were set before the match. The next ones will also know how it went, which counts for most while
/// the season is young.
void Market::react_to_result(Meeting& meeting, const Match& match, const GoalRates& priced) const {
  // By Statistic: the lead in it that goes with a goal's lead, and how far one more moves level and form.
  constexpr std::array<double, kStatistics> kPerGoal{1, 1.9, 3.5};
  constexpr std::array<double, kStatistics> kLevelStep{0.0056, 0, 0.00053};
  constexpr std::array<double, kStatistics> kFormStep{0.0017, 0.001, 0.00039};
  constexpr double kTempoStep = 0.0029;
  constexpr double kRedCardExcuse = 0.0023;
  constexpr double kMostShots = 30;
  const auto goals = goal_surprise(match.counts[kGoals], priced);
  double level = match.red_cards.known() ? kRedCardExcuse * (match.red_cards.home - match.red_cards.away) : 0;
  double form = 0;
  for (const Statistic statistic : {kGoals, kShotsOnTarget, kShots}) {
    const Score& count = match.counts[statistic];
    if (!count.known()) continue;
    const double excess = count.home - count.away - kPerGoal[statistic] * (priced.home - priced.away);
    const double surprise =
        statistic == kGoals ? tempered(goals[kLead]) : std::clamp(excess, -kMostShots, kMostShots);
    level += kLevelStep[statistic] * surprise;
    form += kFormStep[statistic] * surprise;
  }
  for (const auto& [side, sign] : {std::pair(&meeting.home, 1), {&meeting.away, -1}}) {
    const double weight = options_.result_weight * (1 + 0.59 * std::exp(-side->motive.played / 8.0));
    side->team.ratings[kLead].level += sign * weight * level;
    side->team.ratings[kLead].form += sign * weight * form;
    side->team.ratings[kTempo].level += weight * kTempoStep * goals[kTempo];
  }
}

void Market::add(const Match& match) {
  constexpr double kPriceNoise = 0.025;
  constexpr double kUnpricedDrift = 0.01;
  constexpr double kLeadPerRedCard = 0.009;
  constexpr double kMeanRate = 0.01;
  constexpr double kAverageRate = 0.05;
  if (founds_division(match, divisions_[match.division].date)) {
    divisions_[match.division].first_season = match.season;
  }
  Meeting met = meeting(match);
  auto& [home, away, division] = met;

  const auto before = expected(met);
  const std::optional<GoalRates> priced = priced_goals(match);
  if (priced) {
    const GoalRates& rates = *priced;
    const double lead = std::log(rates.home / rates.away) / 2;
    const double tempo_miss = std::log(rates.home) - lead - before[kTempo];
    // With more goals expected, the same chance of winning reads as a smaller lead. Long odds are set less
    // finely.
    learn(met, {lead - before[kLead] + 0.69 * before[kLead] * tempo_miss, tempo_miss},
          {squared(kPriceNoise) * (1 + 2.6 * squared(before[kLead])), squared(kPriceNoise)});
    react_to_result(met, match, rates);
  } else {
    // The goals measure the same things, though far more roughly, and must also find the changes that
    // react_to_result would have made.
    for (Side* side : {&home, &away}) side->team.ratings[kLead].level_variance += squared(kUnpricedDrift);
    const GoalRates rates = market_rates(before);
    const auto surprise = goal_surprise(match.counts[kGoals], rates);
    const double noise = 1 / (rates.home + rates.away);
    learn(met, {surprise[kLead] * noise, surprise[kTempo] * noise}, {noise, noise});
  }

  for (const Aspect aspect : {kLead, kTempo}) {
    const double level = (home.team.ratings[aspect].level + away.team.ratings[aspect].level) / 2;
    division.mean_level[aspect] += kMeanRate * (level - division.mean_level[aspect]);
  }
  const auto keep = [&](std::size_t position, MarketTeam& team, double red_cards) {
    team.average_level += kAverageRate * (team.ratings[kLead].level - team.average_level);
    team.suspensions = match.red_cards.known() ? kLeadPerRedCard * red_cards : 0;
    teams_[position] = team;
    return team.ratings[kLead].level - met.division.mean_level[kLead];
  };
  standings_.add(match, {keep(match.home, home.team, match.red_cards.home),
                         keep(match.away, away.team, match.red_cards.away)});
  divisions_[match.division] = division;
}

Json Market::save() const {
  Json saved{{"rules", rules_.save()}, {"standings", standings_.save()}};
  for (const MarketDivision& division : divisions_) {
    visit_market_division(division, true, FieldWriter{saved["divisions"].emplace_back()});
  }
  for (const MarketTeam& each : teams_) {
    Json& team = saved["teams"].emplace_back();
    team["division"] = each.latest.division;
    visit_market_team(each, true, FieldWriter{team});
  }
  return saved;
}

Market Market::restore(const Json& saved, std::size_t teams, std::size_t divisions) {
  Market market(teams, divisions, {});
  const bool has_rules = saved.contains("rules");
  market.rules_ = has_rules ? MarketRules::restore(saved.at("rules")) : MarketRules::of_format_2();
  market.standings_ = Standings::restore(saved.at("standings"), teams, divisions);
  for (std::size_t at = 0; at < divisions; ++at) {
    visit_market_division(market.divisions_[at], has_rules, FieldReader{saved.at("divisions").at(at)});
  }
  for (std::size_t at = 0; at < teams; ++at) {
    const Json& team = saved.at("teams").at(at);
    market.teams_[at].latest.division = saved_position(team.at("division"), divisions);
    visit_market_team(market.teams_[at], has_rules, FieldReader{team});
  }
  return market;
}

}  // namespace moviola::football

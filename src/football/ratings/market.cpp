#include "football/ratings/market.hpp"

#include <algorithm>

#include "football/prices.hpp"
#include "football/ratings/saved_fields.hpp"

namespace moviola::football {
namespace {

/// The spreads are standard deviations. All were fitted to foretell the next week's closing odds.
struct AspectRules {
  double away_sign;
  double kept_over_summer;  ///< Of a level's distance from the division's mean.
  double kept_on_moving;
  double division_gap;
  double newcomer_handicap;
  double top_newcomer_handicap;  ///< The highest division is the least even.
  double joiner_spread;
  double season_drift;  ///< These two are shares of the options.
  double form_spread;
  double base_drift;  ///< With each match.
  double goal_step;   ///< How far a goal more than was priced moves the level.
};
constexpr std::array<AspectRules, kAspects> kRules{
    {{-1, 0.97, 0.85, 0.33, 0.06, 0.18, 0.06, 1, 1, 0.0004, 0.0044},
     {1, 0.8, 0.5, 0, 0, 0, 0.04, 0.25, 0.8, 0.0002, 0.0027}}};
constexpr double kLeadPerStakes = 0.17;

constexpr double squared(double value) { return value * value; }

void let_time_pass(MarketRating& rating, double days, double form_variance) {
  constexpr double kWeeklyDrift = 0.003;
  constexpr double kFormFadingPerDay = 0.021;  // It halves in 33 days.
  const double kept = std::exp(-kFormFadingPerDay * days);
  rating.form *= kept;
  rating.covariance *= kept;
  rating.form_variance = form_variance + squared(kept) * (rating.form_variance - form_variance);
  rating.level_variance += squared(kWeeklyDrift) * days / 7;
}

/// One step of the filter, on a measurement that is `miss` above what was expected.
void observe(Belief& base, MarketRating& home, MarketRating& away, double away_sign, double miss,
             double noise) {
  constexpr double kLargestMiss = 2.5;  // In standard deviations. A larger one is likely of this match alone.
  double spread = noise + base.variance;
  for (const MarketRating* team : {&home, &away}) {
    spread += team->level_variance + 2 * team->covariance + team->form_variance;
  }
  spread *= std::max(1.0, std::abs(miss) / std::sqrt(spread) / kLargestMiss);
  base.mean += base.variance * miss / spread;
  base.variance -= squared(base.variance) / spread;
  for (const auto& [team, sign] : {std::pair(&home, 1.0), std::pair(&away, away_sign)}) {
    const double level = team->level_variance + team->covariance;
    const double form = team->covariance + team->form_variance;
    team->level += sign * level * miss / spread;
    team->form += sign * form * miss / spread;
    team->level_variance -= level * level / spread;
    team->covariance -= level * form / spread;
    team->form_variance -= form * form / spread;
  }
}

/// By Aspect: the goal difference and the sum of goals, less what was expected. A freak score counts for
/// less.
std::array<double, kAspects> goal_surprise(const Score& goals, const GoalRates& rates) {
  constexpr double kLargest = 6;
  const double home = std::min(goals.home - rates.home, kLargest);
  const double away = std::min(goals.away - rates.away, kLargest);
  return {home - away, home + away};
}

template <class Team, class Visit>
void visit_market_team(Team& team, const Visit& visit) {
  visit("day", team.latest.date);
  visit("season", team.latest.season);
  visit("level", team.ratings[kLead].level);
  visit("form", team.ratings[kLead].form);
  visit("tempo_level", team.ratings[kTempo].level);
  visit("tempo_form", team.ratings[kTempo].form);
}

template <class Division, class Visit>
void visit_market_division(Division& division, const Visit& visit) {
  visit("first_season", division.first_season);
  visit("home_advantage", division.base[kLead].mean);
  visit("tempo", division.base[kTempo].mean);
  visit("mean_level", division.mean_level[kLead]);
  visit("mean_tempo_level", division.mean_level[kTempo]);
}

}  // namespace

Market::Market(std::size_t teams, std::size_t divisions, const MarketOptions& options)
    : options_(options), teams_(teams), divisions_(divisions), standings_(teams, divisions, options.places) {}

MarketTeam Market::arriving(std::size_t team, const Fixture& fixture) const {
  constexpr double kFounderSpread = 0.3;
  const MarketDivision& division = divisions_[fixture.division];
  const Appearance& latest = teams_[team].latest;
  MarketTeam arrived{Appearance::in(fixture), teams_[team].ratings};
  for (const Aspect aspect : {kLead, kTempo}) {
    const AspectRules& rules = kRules[aspect];
    const double form_variance = squared(rules.form_spread * options_.form_spread);
    const double mean = division.mean_level[aspect];
    const auto placed = [&](double lead, double spread) {
      return MarketRating{
          .level = mean + lead, .level_variance = squared(spread), .form_variance = form_variance};
    };
    MarketRating& rating = arrived.ratings[aspect];
    if (latest.is_forgotten_by(fixture.date)) {
      const double handicap = fixture.division == 0 ? rules.top_newcomer_handicap : rules.newcomer_handicap;
      rating = is_first_season(division.first_season, fixture.season)
                   ? placed(0, kFounderSpread)
                   : placed(-handicap, rules.joiner_spread);
    } else if (latest.division != fixture.division) {
      const double lead = rating.level - divisions_[latest.division].mean_level[aspect];
      rating = placed(rules.kept_on_moving * lead - latest.rise_to(fixture) * rules.division_gap,
                      rules.joiner_spread);
    } else {
      let_time_pass(rating, fixture.date - latest.date, form_variance);
      if (latest.season == fixture.season) continue;
      rating.level = mean + rules.kept_over_summer * (rating.level - mean);
      rating.level_variance += squared(rules.season_drift * options_.season_drift);
    }
  }
  return arrived;
}

std::array<double, kAspects> Market::expected(const Fixture& fixture, const MarketTeam& home,
                                              const MarketTeam& away) const {
  std::array<double, kAspects> sums{kLeadPerStakes * standings_.stakes(fixture), 0};
  for (const Aspect aspect : {kLead, kTempo}) {
    sums[aspect] += divisions_[fixture.division].base[aspect].mean + home.ratings[aspect].sum() +
                    kRules[aspect].away_sign * away.ratings[aspect].sum();
  }
  return sums;
}

std::array<double, kAspects> Market::expected(const Fixture& fixture) const {
  return expected(fixture, arriving(fixture.home, fixture), arriving(fixture.away, fixture));
}

double Market::rating(std::size_t team, Aspect aspect) const {
  return teams_[team].ratings[aspect].sum() - divisions_[teams_[team].latest.division].mean_level[aspect];
}

/// The odds were set before the match. The next ones will also know how it went, which counts for most while
/// the season is young.
void Market::react_to_result(const Match& match, const GoalRates& priced) {
  // By Statistic: the lead in shots that goes with a goal's lead, and how many goals a shot more is worth.
  constexpr std::array<double, kStatistics> kPerGoal{1, 1.9, 3.5};
  constexpr std::array<double, kStatistics> kWorth{1, 0.11, 0.1};
  constexpr double kMostShots = 30;
  auto surprise = goal_surprise(match.counts[kGoals], priced);
  for (const Statistic statistic : {kShotsOnTarget, kShots}) {
    const Score& shots = match.counts[statistic];
    if (!shots.known()) continue;
    const double excess = shots.home - shots.away - kPerGoal[statistic] * (priced.home - priced.away);
    surprise[kLead] += kWorth[statistic] * std::clamp(excess, -kMostShots, kMostShots);
  }
  for (const std::size_t team : {match.home, match.away}) {
    const double weight =
        options_.result_weight * (1 + 1.2 * std::exp(-standings_.played(team, match) / 8.0));
    for (const Aspect aspect : {kLead, kTempo}) {
      const double sign = team == match.home ? 1 : kRules[aspect].away_sign;
      teams_[team].ratings[aspect].level += sign * weight * kRules[aspect].goal_step * surprise[aspect];
    }
  }
}

void Market::add(const Match& match) {
  constexpr double kPriceNoise = 0.025;
  constexpr double kMeanRate = 0.01;
  MarketTeam& home = teams_[match.home] = arriving(match.home, match);
  MarketTeam& away = teams_[match.away] = arriving(match.away, match);
  MarketDivision& division = divisions_[match.division];
  if (std::isnan(division.first_season)) division.first_season = match.season;

  const auto before = expected(match, home, away);
  const std::optional<GoalRates> priced = priced_goals(match);
  std::array<double, kAspects> miss{};
  std::array<double, kAspects> noise{};
  if (priced) {
    const double lead = std::log(priced->home / priced->away) / 2;
    miss = {lead - before[kLead], std::log(priced->home) - lead - before[kTempo]};
    // Long odds are set less finely.
    noise = {squared(kPriceNoise) * (1 + 14 * squared(lead)), squared(kPriceNoise)};
  } else {
    // The goals measure the same things, though far more roughly.
    const GoalRates rates = market_rates(before);
    noise.fill(1 / (rates.home + rates.away));
    miss = goal_surprise(match.counts[kGoals], rates);
    for (const Aspect aspect : {kLead, kTempo}) miss[aspect] *= noise[aspect];
  }
  for (const Aspect aspect : {kLead, kTempo}) {
    division.base[aspect].variance += squared(kRules[aspect].base_drift);
    observe(division.base[aspect], home.ratings[aspect], away.ratings[aspect], kRules[aspect].away_sign,
            miss[aspect], noise[aspect]);
    const double level = (home.ratings[aspect].level + away.ratings[aspect].level) / 2;
    division.mean_level[aspect] += kMeanRate * (level - division.mean_level[aspect]);
  }
  if (priced) react_to_result(match, *priced);
  standings_.add(match);
}

Json Market::save() const {
  Json saved{{"standings", standings_.save()}};
  for (const MarketDivision& division : divisions_) {
    visit_market_division(division, FieldWriter{saved["divisions"].emplace_back()});
  }
  for (const MarketTeam& each : teams_) {
    Json& team = saved["teams"].emplace_back();
    team["division"] = each.latest.division;
    visit_market_team(each, FieldWriter{team});
  }
  return saved;
}

Market Market::restore(const Json& saved, std::size_t teams, std::size_t divisions) {
  Market market(teams, divisions, {});
  market.standings_ = Standings::restore(saved.at("standings"), teams, divisions);
  for (std::size_t at = 0; at < divisions; ++at) {
    visit_market_division(market.divisions_[at], FieldReader{saved.at("divisions").at(at)});
  }
  for (std::size_t at = 0; at < teams; ++at) {
    const Json& team = saved.at("teams").at(at);
    market.teams_[at].latest.division = saved_position(team.at("division"), divisions);
    visit_market_team(market.teams_[at], FieldReader{team});
  }
  return market;
}

}  // namespace moviola::football

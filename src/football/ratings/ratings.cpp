#include "football/ratings/ratings.hpp"

#include <algorithm>

namespace moviola::football {
namespace {

// What a unit of strength is worth on the other ratings' scales.
constexpr double kEloPerStrength = 460;
constexpr double kPiPerStrength = 3;
// How far a team's strength may be from where it is placed.
constexpr double kFounderSd = 0.22;
constexpr double kJoinerSd = 0.08;
constexpr double kFinishingSd = 0.08;

void take_typical_averages(TeamRating& team, const DivisionRating& division) {
  for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
    const Score& typical = division.typical[statistic];
    team.average_for[statistic] = team.average_against[statistic] = (typical.home + typical.away) / 2;
  }
}

/// After a division's first season, a team from nowhere has come up from below, and starts under the mean.
TeamRating newcomer(const DivisionRating& division, double season) {
  const bool founder = is_first_season(division.first_season, season);
  const double handicap = founder ? 0 : 0.1;
  const double play_sd = founder ? kFounderSd : kJoinerSd;
  TeamRating team{.promoted = founder ? 0.0 : 1.0,
                  .strength = {.play = division.mean_play - handicap,
                               .play_variance = play_sd * play_sd,
                               .finishing_variance = kFinishingSd * kFinishingSd},
                  .elo = division.mean_elo - handicap * kEloPerStrength};
  team.pi_home = team.pi_away = division.mean_pi - handicap * kPiPerStrength;
  take_typical_averages(team, division);
  return team;
}

/// Divisions never meet, so their ratings share no scale. A team keeps most of its lead over its old
/// division, less the gap between the two.
void change_division(TeamRating& team, const DivisionRating& from, const DivisionRating& to, double gap) {
  constexpr double kKept = 0.8;
  const double step = team.promoted * gap;
  team.strength.play = to.mean_play + kKept * (team.strength.play - from.mean_play) - step;
  team.strength.finishing *= kKept;
  team.strength.play_variance += kJoinerSd * kJoinerSd / 2;
  team.elo = to.mean_elo + kKept * (team.elo - from.mean_elo) - step * kEloPerStrength;
  for (double* pi : {&team.pi_home, &team.pi_away}) {
    *pi = to.mean_pi + kKept * (*pi - from.mean_pi) - step * kPiPerStrength;
  }
  take_typical_averages(team, to);
}

/// Hvattum and Arntzen (2010), with steps that grow as the root of the margin.
void update_elo(TeamRating& home, TeamRating& away, const Match& match, double k) {
  constexpr double kHomeAdvantage = 70;
  const double expected = 1 / (1 + std::pow(10, (away.elo - home.elo - kHomeAdvantage) / 400));
  const double obtained = 1 - static_cast<double>(match.result()) / 2;
  const double margin = std::abs(match.counts[kGoals].home - match.counts[kGoals].away);
  const double step = k * std::sqrt(1 + margin) * (obtained - expected);
  home.elo += step;
  away.elo -= step;
}

/// Constantinou and Fenton (2013), with their b = 10, c = 3 and gamma = 0.7.
void update_pi(TeamRating& home, TeamRating& away, const Score& goals, double rate) {
  constexpr double kOtherVenue = 0.7;
  const double error = goals.home - goals.away - pi_goal_difference(home, away);
  const double step = rate * std::copysign(3 * std::log10(1 + std::abs(error)), error);
  home.pi_home += step;
  home.pi_away += kOtherVenue * step;
  away.pi_away -= step;
  away.pi_home -= kOtherVenue * step;
}

/// How the logarithm of a count's rate depends on the two parts of strength, and how far the count is
/// trusted.
struct Evidence {
  double play = 0;
  double finishing = 0;
  double weight = 0;
};

/// One step of an extended Kalman filter on two Poisson counts, which ignores covariances between teams.
/// Returns the counts with the difference in strength taken out.
Score update_strength(Strength& home, Strength& away, Score count, const Score& typical, Evidence evidence) {
  const double lead =
      evidence.play * (home.play - away.play) + evidence.finishing * (home.finishing - away.finishing);
  const double ratio = std::exp(std::clamp(lead, -3.0, 3.0));
  const Score expected{typical.home * ratio, typical.away / ratio};
  // The step is linear in the count, so a freak score would throw it.
  count = {std::min(count.home, 3 * expected.home + 6), std::min(count.away, 3 * expected.away + 6)};
  const double surprise = evidence.weight * (count.home - expected.home - count.away + expected.away);
  const double information = evidence.weight * (expected.home + expected.away);
  const auto gain_of = [&](const Strength& team) {
    return std::pair(team.play_variance * evidence.play + team.covariance * evidence.finishing,
                     team.covariance * evidence.play + team.finishing_variance * evidence.finishing);
  };
  double spread = 1;
  for (const auto& [play, finishing] : {gain_of(home), gain_of(away)}) {
    spread += information * (play * evidence.play + finishing * evidence.finishing);
  }
  for (const auto& [team, sign] : {std::pair(&home, 1), std::pair(&away, -1)}) {
    const auto [play, finishing] = gain_of(*team);
    team->play += sign * play * surprise / spread;
    team->finishing += sign * finishing * surprise / spread;
    team->play_variance -= play * play * information / spread;
    team->covariance -= play * finishing * information / spread;
    team->finishing_variance -= finishing * finishing * information / spread;
  }
  return {count.home / ratio, count.away / ratio};
}

void move_towards(double& mean, double value, double rate) { mean += rate * (value - mean); }

void update_division(DivisionRating& division, const Match& match, const TeamRating& home,
                     const TeamRating& away) {
  constexpr double kMeanRate = 0.01;
  division.clock = {match.date, match.season};
  move_towards(division.mean_play, (home.strength.play + away.strength.play) / 2, kMeanRate);
  move_towards(division.mean_elo, (home.elo + away.elo) / 2, kMeanRate);
  move_towards(division.mean_pi, (home.pi_home + away.pi_away) / 2, kMeanRate);
}

}  // namespace

double pi_goal_difference(const TeamRating& home, const TeamRating& away) {
  const auto against_average = [](double pi) {
    return std::copysign(std::pow(10, std::abs(pi) / 3) - 1, pi);
  };
  return against_average(home.pi_home) - against_average(away.pi_away);
}

TeamRating Ratings::arriving(std::size_t team, const Fixture& fixture) const {
  const DivisionRating& division = divisions[fixture.division];
  TeamRating rating = teams[team];
  const Appearance& latest = teams[team].latest;
  if (latest.is_forgotten_by(fixture.date)) {
    rating = newcomer(division, fixture.season);
  } else {
    // Half of a year's change comes day by day, and half between seasons.
    const bool new_season = fixture.season != latest.season;
    const double years = ((fixture.date - latest.date) / kDaysPerYear + (new_season ? 1 : 0)) / 2;
    rating.strength.play_variance += years * options.play_drift * options.play_drift;
    rating.strength.finishing_variance += years * options.finishing_drift * options.finishing_drift;
    if (new_season) rating.promoted = 0;
    if (fixture.division != latest.division) {
      rating.promoted = latest.rise_to(fixture);
      change_division(rating, divisions[latest.division], division, options.division_gap);
    }
  }
  rating.latest = Appearance::in(fixture);
  return rating;
}

void Ratings::add(const Match& match) {
  DivisionRating& division = divisions[match.division];
  if (founds_division(match, division.clock.date)) division.first_season = match.season;
  TeamRating& home = teams[match.home] = arriving(match.home, match);
  TeamRating& away = teams[match.away] = arriving(match.away, match);
  update_division(division, match, home, away);
  update_elo(home, away, match, options.elo_k);
  update_pi(home, away, match.counts[kGoals], options.pi_rate);
  // Better teams lead by less in shots than in goals.
  const std::array<Evidence, kStatistics> evidence{
      {{1, 1, 1}, {0.7, 0, options.on_target_weight}, {0.56, 0, options.shot_weight}}};
  for (std::size_t statistic = 0; statistic < kStatistics; ++statistic) {
    const Score& count = match.counts[statistic];
    if (!count.known()) continue;
    Score& typical = division.typical[statistic];
    const Score levelled = update_strength(home.strength, away.strength, count, typical, evidence[statistic]);
    // A plain mean at first, and then one that remembers about 250 matches.
    const double rate = std::max(0.004, 1 / (++division.matches_counted[statistic] + 20));
    move_towards(typical.home, levelled.home, rate);
    move_towards(typical.away, levelled.away, rate);
    move_towards(home.average_for[statistic], count.home, options.average_rate);
    move_towards(home.average_against[statistic], count.away, options.average_rate);
    move_towards(away.average_for[statistic], count.away, options.average_rate);
    move_towards(away.average_against[statistic], count.home, options.average_rate);
  }
}

}  // namespace moviola::football

#include "football/forecasters/goal_model.hpp"

#include <algorithm>
#include <armadillo>
#include <cmath>
#include <numeric>

#include "core/cancellation.hpp"

namespace moviola::football {
namespace {

double log_factorial(double goals) {
  double sum = 0;
  for (int factor = 2; factor <= goals; ++factor) sum += std::log(factor);
  return sum;
}

/// The likelihood as a function of: base, home advantage, atanh(rho), every attack, every defence.
class GoalLikelihood {
 public:
  enum : std::size_t { kBase, kHomeAdvantage, kRho, kAttacks };
  // Past this the likelihood is flat, so that neither a wild trial step nor an unbounded fit overflows.
  static constexpr double kLargestParameter = 40;

  explicit GoalLikelihood(const GoalTally& tally)
      : tally_(tally), defences_(kAttacks + tally.teams.size()), observed_(defences_ + tally.teams.size()) {
    observed_[kBase] = tally.home_goals + tally.away_goals;
    observed_[kHomeAdvantage] = tally.home_goals;
    for (std::size_t team = 0; team < tally.teams.size(); ++team) {
      observed_[kAttacks + team] = tally.teams[team].scored;
      observed_[defences_ + team] = tally.teams[team].conceded;
    }
    factors_.resize(observed_.size());
  }

  /// About the likelihood's curvature along each parameter, which for a Poisson rate is its expected count.
  [[nodiscard]] std::vector<double> curvatures() const {
    std::vector<double> curvatures = observed_;
    curvatures[kRho] = tally_.weight / 3;
    for (std::size_t team = 0; team < tally_.teams.size(); ++team) {
      for (const std::size_t at : {kAttacks + team, defences_ + team}) {
        curvatures[at] = (curvatures[at] + tally_.teams[team].weight) / 2;
      }
    }
    return curvatures;
  }

  double evaluate(const std::vector<double>& parameters, std::span<double> slopes) {
    double value = -tally_.log_factorials;
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      const double parameter = std::min(parameters[at], kLargestParameter);
      value += observed_[at] * parameter;
      slopes[at] = observed_[at];
      factors_[at] = std::exp(parameter);
    }
    const double rho = std::tanh(parameters[kRho]);
    const double home_factor = factors_[kBase] * factors_[kHomeAdvantage];
    double rho_slope = -add_correction(tally_.one_one, -rho, value);
    double home_total = 0;
    double away_total = 0;
    for (const GoalTally::Pairing& pairing : tally_.pairings) {
      const double lambda =
          home_factor * factors_[kAttacks + pairing.home] * factors_[defences_ + pairing.away];
      const double mu =
          factors_[kBase] * factors_[kAttacks + pairing.away] * factors_[defences_ + pairing.home];
      value -= pairing.weight * (lambda + mu);
      const double nil_nil = -lambda * mu * add_correction(pairing.nil_nil, -lambda * mu * rho, value);
      const double nil_one = lambda * add_correction(pairing.nil_one, lambda * rho, value);
      const double one_nil = mu * add_correction(pairing.one_nil, mu * rho, value);
      rho_slope += nil_nil + nil_one + one_nil;
      const double home_slope = rho * (nil_nil + nil_one) - pairing.weight * lambda;
      const double away_slope = rho * (nil_nil + one_nil) - pairing.weight * mu;
      slopes[kAttacks + pairing.home] += home_slope;
      slopes[defences_ + pairing.away] += home_slope;
      slopes[kAttacks + pairing.away] += away_slope;
      slopes[defences_ + pairing.home] += away_slope;
      home_total += home_slope;
      away_total += away_slope;
    }
    slopes[kBase] += home_total + away_total;
    slopes[kHomeAdvantage] += home_total;
    slopes[kRho] = rho_slope * (1 - rho * rho);
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      if (parameters[at] > kLargestParameter) slopes[at] = 0;
    }
    return value;
  }

  [[nodiscard]] GoalModel model(const std::vector<double>& parameters) const {
    const auto first_defence = parameters.begin() + static_cast<std::ptrdiff_t>(defences_);
    GoalModel model{parameters[kBase],
                    parameters[kHomeAdvantage],
                    std::tanh(parameters[kRho]),
                    {parameters.begin() + kAttacks, first_defence},
                    {first_defence, parameters.end()}};
    for (std::vector<double>* values : {&model.attack, &model.defence}) {
      const double mean =
          std::accumulate(values->begin(), values->end(), 0.0) / static_cast<double>(values->size());
      for (double& value : *values) value -= mean;
      model.base += mean;
    }
    return model;
  }

 private:
  /// Adds weight * log(tau), where tau = 1 + excess, and returns its derivative. Near and below zero the
  /// logarithm goes on as a parabola, which turns the search back instead of ending it.
  static double add_correction(double weight, double excess, double& value) {
    constexpr double kSmallestTau = 0.01;
    if (weight == 0) return 0;
    const double tau = 1 + excess;
    if (tau >= kSmallestTau) {
      value += weight * std::log(tau);
      return weight / tau;
    }
    const double shortfall = 1 - tau / kSmallestTau;
    value += weight * (std::log(kSmallestTau) - shortfall - shortfall * shortfall / 2);
    return weight * (1 + shortfall) / kSmallestTau;
  }

  const GoalTally& tally_;
  std::size_t defences_;
  std::vector<double> observed_;  // The goals that each parameter multiplies.
  std::vector<double> factors_;
};

}  // namespace

GoalRates GoalModel::rates(std::size_t home, std::size_t away) const {
  const auto log_mean = [&](std::size_t scorer, std::size_t keeper, double advantage) {
    return base + advantage + (scorer < attack.size() ? attack[scorer] : 0) +
           (keeper < defence.size() ? defence[keeper] : 0);
  };
  return GoalRates::from_logarithms(log_mean(home, away, home_advantage), log_mean(away, home, 0), rho);
}

void GoalTally::add(std::uint32_t home, std::uint32_t away, double home_score, double away_score,
                    double match_weight) {
  teams.resize(std::max<std::size_t>({teams.size(), home + 1, away + 1}));
  const auto [entry, added] =
      pairing_positions.try_emplace(std::uint64_t{home} << 32U | away, pairings.size());
  if (added) pairings.push_back({home, away});
  Pairing& pairing = pairings[entry->second];
  pairing.weight += match_weight;
  if (home_score == 0 && away_score == 0) pairing.nil_nil += match_weight;
  if (home_score == 0 && away_score == 1) pairing.nil_one += match_weight;
  if (home_score == 1 && away_score == 0) pairing.one_nil += match_weight;
  if (home_score == 1 && away_score == 1) one_one += match_weight;
  const auto credit = [&](Team& team, double scored, double conceded) {
    team.scored += match_weight * scored;
    team.conceded += match_weight * conceded;
    team.weight += match_weight;
  };
  credit(teams[home], home_score, away_score);
  credit(teams[away], away_score, home_score);
  weight += match_weight;
  home_goals += match_weight * home_score;
  away_goals += match_weight * away_score;
  log_factorials += match_weight * (log_factorial(home_score) + log_factorial(away_score));
}

GoalFit fit_goal_model(const GoalTally& tally, double ridge, int max_evaluations,
                       const std::stop_token& stop) {
  GoalLikelihood likelihood(tally);
  // The search counts each parameter in its own standard errors: teams differ greatly in how much is known.
  std::vector<double> units = likelihood.curvatures();
  for (double& unit : units) unit = 1 / std::sqrt(unit + ridge + 1e-3);
  std::vector<double> parameters(units.size());
  const auto loss = [&](std::span<const double> point, std::span<double> gradient) {
    stop_if_requested(stop);
    std::ranges::transform(point, units, parameters.begin(), std::multiplies());
    double value = -likelihood.evaluate(parameters, gradient);
    for (std::size_t at = 0; at < point.size(); ++at) {
      value += ridge / 2 * parameters[at] * parameters[at];
      gradient[at] = units[at] * (ridge * parameters[at] - gradient[at]);
    }
    return value;
  };
  GoalFit fit{.search = minimize(loss, std::vector<double>(units.size()),
                                 {.max_evaluations = max_evaluations, .relative_tolerance = 1e-10})};
  std::ranges::transform(fit.search.point, units, parameters.begin(), std::multiplies());
  for (double& parameter : parameters) parameter = std::min(parameter, GoalLikelihood::kLargestParameter);
  std::vector<double> slopes(units.size());
  fit.log_likelihood = likelihood.evaluate(parameters, slopes);
  fit.model = likelihood.model(parameters);
  return fit;
}

std::array<double, 2> goal_model_errors(const GoalTally& tally, const GoalModel& model, double ridge) {
  constexpr std::array kUnknown{std::numeric_limits<double>::quiet_NaN(),
                                std::numeric_limits<double>::quiet_NaN()};
  constexpr std::size_t kMostTeams = 500;  // The curvature is a dense matrix.
  if (tally.teams.size() > kMostTeams) return kUnknown;
  std::vector<double> point{model.base, model.home_advantage, std::atanh(model.rho)};
  for (const auto* values : {&model.attack, &model.defence})
    point.insert(point.end(), values->begin(), values->end());
  GoalLikelihood likelihood(tally);
  const auto slopes_beside = [&](std::size_t at, double step) {
    std::vector<double> moved = point;
    moved[at] += step;
    arma::vec slopes(point.size());
    likelihood.evaluate(moved, {slopes.memptr(), slopes.n_elem});
    return slopes;
  };
  constexpr double kStep = 1e-5;
  arma::mat curvature(point.size(), point.size());
  for (std::size_t at = 0; at < point.size(); ++at) {
    curvature.col(at) = (slopes_beside(at, -kStep) - slopes_beside(at, kStep)) / (2 * kStep);
  }
  // Raising every attack and lowering the base changes nothing, and likewise for the defences.
  curvature.diag() += std::max(ridge, 1e-5);
  arma::mat covariance;
  if (!curvature.is_finite() || !arma::inv_sympd(covariance, arma::symmatu(curvature))) return kUnknown;
  const arma::vec errors = arma::sqrt(covariance.diag());
  return {errors[GoalLikelihood::kHomeAdvantage], errors[GoalLikelihood::kRho] * (1 - model.rho * model.rho)};
}

}  // namespace moviola::football

#pragma once

#include <array>
#include <cstdint>
#include <stop_token>
#include <unordered_map>
#include <vector>

#include "football/goal_rates.hpp"
#include "numeric/minimize.hpp"

namespace moviola::football {

/// Dixon and Coles (1997), equations 4.1 to 4.3. The home team's goals have the mean
/// exp(base + home_advantage + attack[home] + defence[away]), so a low `defence` is a good one.
struct GoalModel {
  double base = 0;
  double home_advantage = 0;
  double rho = 0;
  std::vector<double> attack;  ///< These two have a mean of 0.
  std::vector<double> defence;

  /// A team past the last one is taken to be average.
  [[nodiscard]] GoalRates rates(std::size_t home, std::size_t away) const;
};

/// All that the likelihood needs of some weighted matches, so that its cost does not grow with their number.
struct GoalTally {
  /// Teams are numbered from 0.
  void add(std::uint32_t home, std::uint32_t away, double home_score, double away_score, double match_weight);

  struct Pairing {
    std::uint32_t home = 0;
    std::uint32_t away = 0;
    double weight = 0;
    double nil_nil = 0;  ///< The weight of the matches with each low score.
    double nil_one = 0;
    double one_nil = 0;
  };
  struct Team {
    double scored = 0;
    double conceded = 0;
    double weight = 0;
  };
  std::vector<Pairing> pairings;
  std::unordered_map<std::uint64_t, std::size_t> pairing_positions;
  std::vector<Team> teams;
  double weight = 0;
  double home_goals = 0;
  double away_goals = 0;
  double one_one = 0;
  double log_factorials = 0;
};

struct GoalFit {
  GoalModel model;
  double log_likelihood = 0;  ///< Weighted, and without the penalty.
  Minimum search;
};

/// Maximises the log-likelihood less ridge / 2 times the sum of the squared parameters.
GoalFit fit_goal_model(const GoalTally& tally, double ridge, int max_evaluations,
                       const std::stop_token& stop);

/// Of the home advantage and of rho, from the curvature at a fit. They are NaN if that is no maximum.
std::array<double, 2> goal_model_errors(const GoalTally& tally, const GoalModel& model, double ridge);

}  // namespace moviola::football

#include "football/goal_rates.hpp"

#include <algorithm>
#include <cmath>

namespace moviola::football {
namespace {

/// The correction moves this much from each of 0-0 and 1-1 to 1-0 and 0-1. Rho is held to the range in which
/// all four stay probabilities for this match.
double moved_from_draws(const GoalRates& rates, double nil_nil) {
  return nil_nil * rates.home * rates.away *
         std::clamp(rates.rho, -1 / std::max(rates.home, rates.away),
                    std::min(1 / (rates.home * rates.away), 1.0));
}

}  // namespace

GoalRates GoalRates::from_logarithms(double home, double away, double rho) {
  const auto mean = [](double logarithm) { return std::exp(std::fmin(std::fmax(logarithm, -20), 5)); };
  return {mean(home), mean(away), rho};
}

std::array<double, 3> GoalRates::result_chances() const {
  const double larger = std::max(home, away);
  const int most_goals =
      static_cast<int>(larger + 9 * std::sqrt(larger)) + 12;  // The rest is below rounding.
  double home_win = 0;
  double draw = 0;
  double away_win = 0;
  double home_exactly = std::exp(-home);
  double away_exactly = std::exp(-away);
  double home_fewer = 0;
  double away_fewer = 0;
  const double moved = moved_from_draws(*this, home_exactly * away_exactly);
  for (int goals = 0; goals <= most_goals; ++goals) {
    home_win += home_exactly * away_fewer;
    draw += home_exactly * away_exactly;
    away_win += away_exactly * home_fewer;
    home_fewer += home_exactly;
    away_fewer += away_exactly;
    home_exactly *= home / (goals + 1);
    away_exactly *= away / (goals + 1);
  }
  return {std::clamp(home_win + moved, 0.0, 1.0), std::clamp(draw - 2 * moved, 0.0, 1.0),
          std::clamp(away_win + moved, 0.0, 1.0)};
}

std::vector<double> GoalRates::score_chances(int cap) const {
  const std::vector<double> of_away = goal_chances(away, cap);
  const std::size_t side = of_away.size();
  std::vector<double> chances;
  chances.reserve(side * side);
  for (const double first : goal_chances(home, cap)) {
    for (const double second : of_away) chances.push_back(first * second);
  }
  const double moved = moved_from_draws(*this, chances[0]);
  for (const std::size_t draw : {std::size_t{0}, side + 1})
    chances[draw] = std::max(chances[draw] - moved, 0.0);
  for (const std::size_t win : {std::size_t{1}, side}) chances[win] = std::max(chances[win] + moved, 0.0);
  return chances;
}

std::vector<double> goal_chances(double mean, int cap) {
  std::vector<double> chances(cap + 1);
  double exactly = std::exp(-mean);
  double rest = 1;
  for (int goals = 0; goals < cap; ++goals) {
    chances[goals] = exactly;
    rest -= exactly;
    exactly *= mean / (goals + 1);
  }
  chances.back() = std::max(rest, 0.0);
  return chances;
}

}  // namespace moviola::football

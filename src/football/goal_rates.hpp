#pragma once

#include <array>
#include <vector>

namespace moviola::football {

/// About what leagues show, and what makes the odds of a draw agree with those on the number of goals.
inline constexpr double kUsualRho = -0.08;

/// The chances of a match's scores: two Poisson counts with these means, and the correction of Dixon and
/// Coles (1997) for low scores.
struct GoalRates {
  /// Held to means that any score sheet could show.
  static GoalRates from_logarithms(double home, double away, double rho);

  /// Home win, draw, away win.
  [[nodiscard]] std::array<double, 3> result_chances() const;
  /// At home * (cap + 1) + away, where `cap`, at least 2, stands for so many goals or more.
  [[nodiscard]] std::vector<double> score_chances(int cap) const;

  double home = 0;
  double away = 0;
  double rho = 0;
};

/// Of 0, 1, ... goals, and last of `cap` or more.
std::vector<double> goal_chances(double mean, int cap);

}  // namespace moviola::football

#include "football/ratings/beliefs.hpp"

#include <algorithm>
#include <cmath>

namespace moviola::football {

void Belief::let_time_pass(double days, double form_spread, double weekly_drift) {
  constexpr double kFormFadingPerDay = 0.021;  // It halves in 33 days.
  const double kept = std::exp(-kFormFadingPerDay * days);
  form *= kept;
  covariance *= kept;
  form_variance = squared(form_spread) + squared(kept) * (form_variance - squared(form_spread));
  level_variance += squared(weekly_drift) * days / 7;
}

void observe(std::initializer_list<Term> terms, double miss, double noise) {
  constexpr double kLargestMiss = 4;  // In standard deviations. A larger one is likely of this match alone.
  double spread = noise;
  for (const auto& [belief, weight] : terms) {
    spread += squared(weight) * (belief.level_variance + 2 * belief.covariance + belief.form_variance);
  }
  spread *= std::max(1.0, std::abs(miss) / std::sqrt(spread) / kLargestMiss);
  for (const auto& [belief, weight] : terms) {
    const double level = weight * (belief.level_variance + belief.covariance);
    const double form = weight * (belief.covariance + belief.form_variance);
    belief.level += level * miss / spread;
    belief.form += form * miss / spread;
    belief.level_variance -= level * level / spread;
    belief.covariance -= level * form / spread;
    belief.form_variance -= form * form / spread;
  }
}

}  // namespace moviola::football

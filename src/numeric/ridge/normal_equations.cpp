#include "numeric/ridge/normal_equations.hpp"

namespace moviola {

bool suits_sums_of_squares(const arma::vec& mean, const arma::vec& deviation) {
  constexpr double kOrdinary = 1e50;
  constexpr double kFarthestMean = 1e6;  // In deviations.
  for (arma::uword at = 0; at < mean.n_elem; ++at) {
    if (!(deviation[at] > 1 / kOrdinary && deviation[at] < kOrdinary &&
          std::abs(mean[at]) < kFarthestMean * deviation[at])) {
      return false;
    }
  }
  return true;
}

NormalEquations::NormalEquations(const Moments& moments, const arma::vec& factor,
                                 const std::vector<arma::uvec>& level_sets, bool has_ridge)
    : inputs_(factor.n_elem),
      used_(arma::find(factor)),
      products_(used_.n_elem, used_.n_elem),
      with_target_(used_.n_elem) {
  for (arma::uword column = 0; column < used_.n_elem; ++column) {
    const arma::uword input = used_[column];
    with_target_[column] = moments.products.at(input, inputs_) * factor[input];
    for (arma::uword row = 0; row < used_.n_elem; ++row)
      products_.at(row, column) = moments.products.at(used_[row], input) * factor[used_[row]] * factor[input];
  }
  // Raising all of a category's weights alike changes no fit, which makes the equations singular. The
  // solution that is wanted is the shortest, in the inputs' own units with a ridge and at one spread without.
  // It is at right angles to `normal`, so adding that direction to the products leaves it as it is.
  for (const arma::uvec& levels : level_sets) {
    const double rows_without_level = moments.count * (1 - arma::accu(moments.mean(levels)));
    if (rows_without_level > 0.5) continue;
    arma::vec is_level(inputs_);
    is_level(levels).ones();
    arma::vec normal = is_level(used_) / factor(used_);
    if (!has_ridge) normal %= products_.diag();
    if (arma::any(normal))
      products_ += normal * normal.t() / arma::accu(arma::square(normal) / products_.diag());
  }
  if (has_ridge) in_own_units_.emplace(products_, with_target_);
}

/// At one spread, columns in units that are far apart do no harm. It is solved anew for each ridge.
std::optional<arma::vec> NormalEquations::solve_evened(double ridge) const {
  const arma::vec evening = 1 / arma::sqrt(products_.diag() + ridge);
  arma::mat evened = products_.each_col() % evening;
  evened.each_row() %= evening.t();
  evened.diag().ones();
  std::optional<arma::vec> solution = ShiftedSystem(std::move(evened), with_target_ % evening).solve(0);
  if (solution) *solution %= evening;
  return solution;
}

std::optional<arma::vec> NormalEquations::weights(double ridge) const {
  arma::vec weights(inputs_);
  if (used_.empty()) return weights;
  std::optional<arma::vec> solution = in_own_units_ ? in_own_units_->solve(ridge) : std::nullopt;
  if (!solution) solution = solve_evened(ridge);
  if (!solution) return std::nullopt;
  weights(used_) = *solution;
  return weights;
}

}  // namespace moviola

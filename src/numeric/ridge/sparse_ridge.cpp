#include "numeric/ridge/sparse_ridge.hpp"

#include "core/cancellation.hpp"
#include "numeric/ridge/normal_equations.hpp"

namespace moviola {

Centring centring_of(const LevelMatrix& x, const arma::vec& weights) {
  const arma::vec counted = weights.empty() ? arma::vec(x.rows(), arma::fill::ones) : weights;
  Centring centring{.mean = x.transposed_times(counted) / arma::accu(counted)};
  centring.spread = arma::sqrt(arma::clamp(centring.mean % (1 - centring.mean), 0, 1));
  // Only whole counts tell for certain that every row has a level.
  centring.spread(arma::find(x.transposed_times(arma::ones(x.rows())) == static_cast<double>(x.rows())))
      .zeros();
  const Centring numbers = centring_of(x.numbers(), weights, CentredUnits::own);
  centring.mean(x.number_columns()) = numbers.mean;
  centring.spread(x.number_columns()) = numbers.spread;
  centring.factor = arma::sign(centring.spread);
  return centring;
}

SparseRidge::SparseRidge(LevelMatrix x, const arma::vec& y, arma::vec weights, const arma::vec& factor)
    : x_(std::move(x)),
      row_weights_(std::move(weights)),
      inputs_(centring_of(x_, row_weights_)),
      target_(centring_of(y, row_weights_, CentredUnits::spread)),
      y_(target_.apply(y)),
      remaining_(inputs_.mean),
      inverse_(inputs_.factor / factor) {
  x_.move_numbers(inputs_.mean);
  remaining_(x_.number_columns()).zeros();
  inverse_(arma::find_nonfinite(inverse_)).zeros();
}

std::optional<arma::vec> SparseRidge::weights(double ridge, const std::stop_token& stop) const {
  constexpr double kTolerance = 1e-13;
  constexpr double kFaintestRidge = 1e-7;
  constexpr int kMostSteps = 5000;
  const arma::uvec used = arma::find(inverse_);
  if (!suits_sums_of_squares(inputs_.mean(used), inputs_.spread(used))) return std::nullopt;
  const arma::vec squares = arma::square(inputs_.spread) * static_cast<double>(x_.rows());
  const arma::vec penalties = ridge * arma::square(inverse_);
  // The ridge alone settles what the levels have in common, and a faint one would do so below the tolerance.
  const arma::uvec levels = arma::find(remaining_);
  if (ridge > 0 && arma::accu(penalties(levels)) < kFaintestRidge * arma::accu(squares(levels)))
    return std::nullopt;

  // From zero, the steps reach the solution that is shortest at one spread, as a dense fit does.
  arma::vec evening(x_.width());
  evening(used) = 1 / (squares(used) + penalties(used));
  const auto weighted = [&](const arma::vec& values) {
    return row_weights_.empty() ? values : arma::vec(values % row_weights_);
  };
  arma::vec solution(x_.width());
  arma::vec residuals = y_;
  arma::vec direction(x_.width());
  double first_size = 0;
  double last_size = 1;
  for (int step = 0; step < kMostSteps; ++step) {
    stop_if_requested(stop);
    const arma::vec pull = weighted(residuals);
    const arma::vec slope = x_.transposed_times(pull) - remaining_ * arma::accu(pull) - penalties % solution;
    const double size = arma::accu(arma::square(slope) % evening);
    if (step == 0) first_size = std::max(size, arma::dot(pull, residuals));
    if (size <= kTolerance * kTolerance * first_size)
      return arma::vec(target_.spread[0] * solution % inverse_);
    direction = slope % evening + direction * (size / std::exchange(last_size, size));
    arma::vec change = x_.times(direction);
    change -= arma::dot(remaining_, direction);
    const double length =
        size / (arma::dot(weighted(change), change) + arma::accu(penalties % arma::square(direction)));
    solution += length * direction;
    residuals -= length * change;
  }
  return std::nullopt;
}

}  // namespace moviola

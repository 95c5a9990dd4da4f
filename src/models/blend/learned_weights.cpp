#include "models/blend/learned_weights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "numeric/minimize.hpp"

namespace moviola {
namespace {

/// A column for each member: its miss, or its probability of the true class.
arma::mat member_outcomes(const Samples& samples, arma::uword members) {
  if (samples.class_count == 0) {
    const arma::mat misses = samples.x.each_col() - samples.y;
    return misses / std::max(arma::abs(misses).max(), std::numeric_limits<double>::min());
  }
  arma::mat chances(samples.y.n_elem, members);
  for (arma::uword member = 0; member < members; ++member) {
    for (arma::uword row = 0; row < chances.n_rows; ++row) {
      chances(row, member) =
          samples.x(row, member * samples.class_count + static_cast<arma::uword>(samples.y[row]));
    }
  }
  return chances;
}

}  // namespace

arma::vec learned_blend_weights(const Samples& samples, arma::uword members, std::string& cap_reached) {
  // Beside the rows' negative log likelihood, it draws the weights towards equal ones where rows are few.
  constexpr double kPullToEqual = 5;
  constexpr double kTiny = 1e-30;
  constexpr double kNegligibleWeight = 1e-4;
  const auto rows = static_cast<double>(samples.y.n_elem);
  const bool classes = samples.class_count > 0;
  const arma::mat outcomes = member_outcomes(samples, members);
  arma::vec row_shares(samples.y.n_elem, arma::fill::value(1 / rows));
  if (!samples.weights.empty()) row_shares %= samples.weights;

  // A weight is in proportion to a scaled square, so the search has no bounds and can still reach 0. The
  // scales start it where a member with huge errors does no harm.
  arma::vec scales(members, arma::fill::ones);
  if (!classes) scales = 1 / (arma::square(outcomes).t() * row_shares + kTiny);
  scales /= arma::accu(scales);
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    stop_if_requested(samples.stop);
    const arma::vec roots(point.data(), members);
    const double total = arma::dot(scales, arma::square(roots));
    const arma::vec weights = scales % arma::square(roots) / total;
    const arma::vec blended = outcomes * weights;
    const double variance = arma::dot(row_shares, arma::square(blended)) + kTiny;
    const double loss = classes ? -arma::dot(row_shares, arma::log(blended + kTiny)) : std::log(variance) / 2;
    const arma::vec row_slopes = classes ? (-1 / (blended + kTiny)).eval() : (blended / variance).eval();
    const arma::vec unequal = weights - 1.0 / members;
    const arma::vec slopes = outcomes.t() * (row_shares % row_slopes) + 2 * kPullToEqual / rows * unequal;
    const arma::vec by_root = 2 * scales % roots / total % (slopes - arma::dot(weights, slopes));
    std::ranges::copy(by_root, gradient.begin());
    return loss + kPullToEqual / rows * arma::dot(unequal, unequal);
  };
  const Minimum minimum = minimize(objective, std::vector<double>(members, 1));
  if (minimum.status == Minimum::Status::cap_reached) cap_reached = "blend's weights: " + minimum.cap_note();
  arma::vec weights = arma::normalise(scales % arma::square(arma::vec(minimum.point)), 1);
  weights.clean(kNegligibleWeight * weights.max());
  return arma::normalise(weights, 1);
}

}  // namespace moviola

#include "numeric/regression/multinomial.hpp"

#include <algorithm>

#include "core/cancellation.hpp"
#include "core/limits.hpp"
#include "numeric/minimize.hpp"

namespace moviola {

MultinomialFit fit_multinomial(const LogisticDesign& design, int max_evaluations,
                               const std::stop_token& stop) {
  const arma::uword width = design.x.n_cols;
  const arma::mat contrasts = class_contrasts(design.classes.counts.n_elem);
  // A point has a column per contrast: coordinates, then the constant's. Zero is the fit without inputs.
  const auto weights_at = [&](std::span<const double> point) {
    const arma::mat coordinates(point.data(), width + 1, contrasts.n_cols);
    return std::pair<arma::mat, arma::rowvec>(
        design.basis * coordinates.head_rows(width),
        design.constant_scale * coordinates.tail_rows(1) * contrasts.t() +
            arma::log(design.classes.counts).t());
  };
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    stop_if_requested(stop);
    const auto [weights, constants] = weights_at(point);
    arma::mat scores = arma::mat(design.x * weights) * contrasts.t();
    scores.each_row() += constants;
    double loss = design.classes.loss(scores);
    const arma::mat score_slopes = design.classes.slopes(std::move(scores)) * contrasts;
    arma::mat slopes = design.x.t() * score_slopes;
    loss += design.penalise(weights, slopes);
    slopes = arma::join_cols(design.basis.t() * slopes, design.constant_scale * arma::sum(score_slopes, 0));
    std::ranges::copy(slopes, gradient.begin());
    return loss;
  };
  const Minimum minimum = minimize(objective, std::vector<double>((width + 1) * contrasts.n_cols),
                                   {.max_evaluations = max_evaluations});
  const auto [weights, constants] = weights_at(minimum.point);
  return {arma::join_cols(weights * contrasts.t(), constants), minimum.value, minimum.cap_note()};
}

std::vector<arma::mat> covariance_roots(const LogisticDesign& design, const arma::mat& weights) {
  const arma::uword size = weights.n_rows;
  const arma::uword others = weights.n_cols - 1;
  require_model_memory(3.0 * sizeof(double) * size * others * size * others, "the standard errors");
  const arma::mat x = arma::join_rows(design.x, arma::ones(design.x.n_rows));
  const arma::mat probabilities = softmax(x * weights);
  const auto block = [&](arma::uword other) { return arma::span(other * size, (other + 1) * size - 1); };
  arma::mat information(size * others, size * others);
  for (arma::uword left = 0; left < others; ++left) {
    for (arma::uword right = left; right < others; ++right) {
      const arma::vec curvature = design.classes.weights % probabilities.col(left + 1) %
                                  ((left == right ? 1.0 : 0.0) - probabilities.col(right + 1));
      information(block(left), block(right)) = x.t() * (x.each_col() % curvature);
    }
  }
  arma::mat root;
  arma::mat inverse;
  std::vector<arma::mat> roots;
  if (others == 0 || !arma::chol(root, arma::symmatu(information)) ||
      !arma::inv(inverse, arma::trimatu(root))) {
    return roots;
  }
  roots.reserve(others);
  for (arma::uword other = 0; other < others; ++other) roots.emplace_back(inverse.rows(block(other)));
  return roots;
}

}  // namespace moviola

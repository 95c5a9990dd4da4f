#include "models/kernel/logistic_mode.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace moviola {

LogisticMode::LogisticMode(const arma::mat& design, const arma::vec& targets, const arma::vec& row_weights,
                           const arma::vec& precisions, arma::vec start)
    : errors(targets.n_elem), curvatures(targets.n_elem) {
  constexpr int kMostNewtonSteps = 100;
  constexpr int kMostHalvings = 40;
  constexpr double kLeastGain = 1e-9;
  // Moves there, and gives the log posterior.
  const auto move_to = [&](arma::vec point) {
    weights = std::move(point);
    logits = design * weights;
    double value = -arma::dot(precisions, arma::square(weights)) / 2;
    for (arma::uword row = 0; row < logits.n_elem; ++row) {
      const double logit = logits[row];
      const double odds = std::exp(-std::abs(logit));
      const double larger = 1 / (1 + odds);
      errors[row] = row_weights[row] * (targets[row] - (logit > 0 ? larger : odds * larger));
      curvatures[row] = row_weights[row] * std::max(odds * larger * larger, 1e-10);
      value += row_weights[row] * (targets[row] * logit - std::max(logit, 0.0) + std::log(larger));
    }
    return value;
  };
  double value = move_to(std::move(start));
  log_evidence = value;
  for (int step = 0; step < kMostNewtonSteps && !weights.is_empty(); ++step) {
    const arma::mat scaled = design.each_col() % arma::sqrt(curvatures);
    root = scaled.t() * scaled;
    // A share of the diagonal lets collinear columns be factorised. It does not move the mode.
    root.diag() = root.diag() * (1 + 1e-12) + precisions;
    if (!arma::chol(root, root))
      throw FitError("the classifier's weights overflowed; standardize the inputs");
    log_evidence = value - arma::accu(arma::log(arma::square(root.diag()) / precisions)) / 2;
    const arma::vec gradient = design.t() * errors - precisions % weights;
    const arma::vec whitened = arma::solve(arma::trimatl(root.t()), gradient, arma::solve_opts::fast);
    if (arma::dot(whitened, whitened) < kLeastGain) return;
    const arma::vec from = weights;
    arma::vec change = arma::solve(arma::trimatu(root), whitened, arma::solve_opts::fast);
    const double before = value;
    for (int halvings = 0; !((value = move_to(from + change)) > before); ++halvings, change /= 2) {
      if (halvings < kMostHalvings) continue;
      move_to(from);
      return;
    }
  }
}

}  // namespace moviola

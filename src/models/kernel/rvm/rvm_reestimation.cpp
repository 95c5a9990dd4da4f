#include "core/cancellation.hpp"
#include "models/kernel/rvm/rvm_posterior.hpp"

namespace moviola {

// Tipping (2001), section 2.2: start with every basis, and update all precisions and the noise at once.
RvmSolution solve_rvm_by_reestimation(KernelMatrix& matrix, const arma::vec& targets,
                                      const RvmStopping& stopping) {
  constexpr double kPruningPrecision = 1e9;
  constexpr double kOrdinaryMeanSquare = 1e3;
  const double rows = targets.n_elem;
  const double target_squares = arma::dot(targets, targets);
  const double least_noise = least_noise_variance(targets);
  RvmSolution solution{.bases = arma::regspace<arma::uvec>(0, targets.n_elem),
                       .noise_variance = std::max(0.1 * arma::var(targets, 1), least_noise)};
  arma::mat gram;
  arma::vec projection;
  {
    const arma::mat design = rvm_design(matrix, solution.bases);
    gram = design.t() * design;
    projection = design.t() * targets;
  }
  const auto set_precisions = [&](const arma::vec& precisions) {
    solution.penalties = arma::max(precisions * solution.noise_variance, kLeastRelativePenalty * gram.diag());
  };
  set_precisions(arma::ones(solution.bases.n_elem));
  for (int iteration = 0; iteration < stopping.max_iterations; ++iteration) {
    stop_if_requested(stopping.stop);
    const RvmPosterior posterior(gram, projection, target_squares, solution.penalties);
    const arma::vec before = solution.penalties / solution.noise_variance;
    const arma::vec determined =
        1 - solution.penalties % arma::sum(arma::square(posterior.factor), 1);  // (17)
    const arma::vec precisions = determined / arma::square(posterior.mean);     // (16)
    const double residual = posterior.misfit - arma::dot(solution.penalties, arma::square(posterior.mean));
    const double freedom = rows - arma::accu(determined);
    solution.noise_variance = freedom > 0 ? std::max(residual / freedom, least_noise) : least_noise;  // (18)

    // A basis with very large values needs very small weights, which are no sign that it is irrelevant.
    const arma::vec largeness = arma::clamp(gram.diag() / (kOrdinaryMeanSquare * rows), 1, arma::datum::inf);
    const arma::uvec kept = arma::find(precisions > 0 && precisions < kPruningPrecision * largeness);
    solution.bases = solution.bases(kept).eval();
    gram = gram(kept, kept).eval();
    projection = projection(kept).eval();
    set_precisions(precisions(kept));
    if (kept.is_empty()) return solution;
    if (kept.n_elem < before.n_elem) continue;
    const arma::vec change = arma::log(solution.penalties / solution.noise_variance / before);
    if (arma::abs(change).max() < stopping.tolerance) return solution;
  }
  solution.cap_reached = stopping.cap_note(0, 0);
  return solution;
}

}  // namespace moviola

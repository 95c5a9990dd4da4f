#pragma once

#include <armadillo>
#include <string>

#include "models/kernel/rvm/rvm_stopping.hpp"
#include "numeric/kernel_matrix.hpp"

// Both solvers hold each weight's prior precision alpha as a "penalty", alpha times the noise variance. The
// posterior mean is then a ridge solution that does not depend on the noise. A basis is numbered by its
// training row, and the bias comes after the last row.
namespace moviola {

/// A penalty stays above this share of its basis's squared norm, so that collinear bases can be factorised.
inline constexpr double kLeastRelativePenalty = 1e-12;

/// The posterior of the weights (Tipping 2001, equations 12 and 13) for a design matrix Phi and targets t.
struct RvmPosterior {
  /// From Phi'Phi (its upper triangle), Phi't and t't. Throws FitError if rounding defeats the factorisation.
  RvmPosterior(const arma::mat& gram, const arma::vec& projection, double target_squares,
               const arma::vec& penalties);

  /// Tipping's equation 15, with its constant.
  [[nodiscard]] double log_marginal_likelihood(arma::uword rows, double noise_variance) const;

  arma::mat factor;  ///< Upper triangular. The covariance is noise_variance * factor * factor'.
  arma::vec mean;
  double misfit = 0;           ///< Squared residuals plus penalised squared weights.
  double log_determinant = 0;  ///< Of I + Phi diag(1 / penalties) Phi'.
};

struct RvmSolution {
  arma::uvec bases;
  arma::vec penalties;
  double noise_variance = 0;
  std::string cap_reached;
};

/// A column per basis. `known` has those of the first bases, or none.
arma::mat rvm_design(KernelMatrix& matrix, const arma::uvec& bases, const arma::mat& known = {});

/// Targets without noise would drive the estimate to zero and the likelihood to infinity.
double least_noise_variance(const arma::vec& targets);

/// These take targets in [0, 1].
RvmSolution solve_rvm_sequentially(KernelMatrix& matrix, const arma::vec& targets,
                                   const RvmStopping& stopping);
RvmSolution solve_rvm_by_reestimation(KernelMatrix& matrix, const arma::vec& targets,
                                      const RvmStopping& stopping);

}  // namespace moviola

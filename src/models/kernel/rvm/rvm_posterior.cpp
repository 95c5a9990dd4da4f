#include "models/kernel/rvm/rvm_posterior.hpp"

#include <algorithm>
#include <numbers>

#include "core/error.hpp"

namespace moviola {

RvmPosterior::RvmPosterior(const arma::mat& gram, const arma::vec& projection, double target_squares,
                           const arma::vec& penalties)
    : misfit(target_squares) {
  if (penalties.is_empty()) return;
  arma::mat root = arma::symmatu(gram);
  root.diag() += penalties;
  if (!arma::chol(root, root) || !arma::inv(factor, arma::trimatu(root))) {
    throw FitError(
        "the RVM's posterior could not be factorised; standardize the inputs or narrow the kernel");
  }
  const arma::vec whitened = factor.t() * projection;
  mean = factor * whitened;
  misfit = std::max(0.0, target_squares - arma::dot(whitened, whitened));
  log_determinant = arma::accu(arma::log(arma::square(root.diag()) / penalties));
}

double RvmPosterior::log_marginal_likelihood(arma::uword rows, double noise_variance) const {
  return -(rows * std::log(2 * std::numbers::pi * noise_variance) + log_determinant +
           misfit / noise_variance) /
         2;
}

arma::mat rvm_design(KernelMatrix& matrix, const arma::uvec& bases, const arma::mat& known) {
  arma::mat design(matrix.size(), bases.n_elem, arma::fill::none);
  // The bias borrows the last row's column, which is then overwritten.
  matrix.columns(arma::clamp(bases.tail(bases.n_elem - known.n_cols), 0, matrix.size() - 1),
                 std::copy(known.begin(), known.end(), design.memptr()));
  design.cols(arma::find(bases == matrix.size())).ones();
  return design;
}

double least_noise_variance(const arma::vec& targets) {
  return std::max(1e-6 * arma::var(targets, 1), 1e-12);
}

}  // namespace moviola

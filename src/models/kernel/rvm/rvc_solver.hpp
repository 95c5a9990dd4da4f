#pragma once

#include "models/kernel/rvm/rvm_posterior.hpp"

namespace moviola {

/// Bases are numbered as for the RVM.
struct RvcSolution {
  arma::uvec bases;
  arma::vec precisions;
  arma::vec weights;  ///< The posterior's mode.
  double log_evidence = 0;
  std::string cap_reached;
};

/// The sequential solver for two classes, whose `targets` are 0 and 1 (Tipping and Faul 2003).
RvcSolution solve_rvc(KernelMatrix& matrix, const arma::vec& targets, const arma::vec& row_weights,
                      const RvmStopping& stopping);

}  // namespace moviola

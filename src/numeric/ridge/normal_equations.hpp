#pragma once

#include <vector>

#include "numeric/ridge/moments.hpp"
#include "numeric/ridge/shifted_system.hpp"

namespace moviola {

/// Whether sums of squares keep their digits for columns of these means and standard deviations.
bool suits_sums_of_squares(const arma::vec& mean, const arma::vec& deviation);

/// Ridge regression from the moments of the inputs and, in the last column, the target.
class NormalEquations {
 public:
  /// The inputs count as multiplied by `factor`, which is 0 for one to leave out. Each of `level_sets` lists
  /// inputs of which at most one is 1 in a row. Without `has_ridge`, the only ridge to ask for is 0.
  NormalEquations(const Moments& moments, const arma::vec& factor, const std::vector<arma::uvec>& level_sets,
                  bool has_ridge);

  /// Without the constant. Nothing unless it is sure of about nine digits.
  [[nodiscard]] std::optional<arma::vec> weights(double ridge) const;

 private:
  [[nodiscard]] std::optional<arma::vec> solve_evened(double ridge) const;

  arma::uword inputs_;
  arma::uvec used_;
  arma::mat products_;
  arma::vec with_target_;
  std::optional<ShiftedSystem> in_own_units_;
};

}  // namespace moviola

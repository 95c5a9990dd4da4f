#pragma once

#include <armadillo>
#include <optional>
#include <vector>

#include "numeric/aligned_vector.hpp"

namespace moviola {

/// A positive definite matrix as L D L', which gains or loses a row and column in quadratic time.
class GrowingFactor {
 public:
  /// Nothing if rounding hides that the matrix is positive definite.
  static std::optional<GrowingFactor> of(arma::mat matrix);

  [[nodiscard]] std::size_t size() const { return pivots_.size(); }
  /// `column` ends on the diagonal. A pivot that rounding takes below `least_pivot` is raised to it.
  void add(AlignedVector column, double least_pivot);
  void remove(std::size_t position);

  /// Multiplies `b` by the matrix's inverse. It has `size()` values, and zeros may be added after them.
  void solve(AlignedVector& b) const;
  /// B x and B' x, where B B' is the inverse.
  [[nodiscard]] arma::vec inverse_root_times(const arma::vec& x) const;
  [[nodiscard]] arma::vec transposed_inverse_root_times(const arma::vec& x) const;

 private:
  void solve_lower(AlignedVector& b) const;
  void solve_upper(AlignedVector& b) const;

  std::vector<double> rows_;  ///< Of L, as solve_unit_lower takes them.
  std::vector<double> pivots_;
};

}  // namespace moviola

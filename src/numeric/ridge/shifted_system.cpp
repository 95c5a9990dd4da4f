#include "numeric/ridge/shifted_system.hpp"

#include "numeric/regression/columns_simd.hpp"

// Armadillo does not offer this routine of LAPACK's.
extern "C" void dsytrd_(const char* triangle, const arma::blas_int* order, double* matrix,
                        const arma::blas_int* stride, double* diagonal, double* beside, double* strengths,
                        double* work, const arma::blas_int* work_size, arma::blas_int* status,
                        std::size_t triangle_length);

namespace moviola {

ShiftedSystem::ShiftedSystem(arma::mat products, arma::vec right, double size)
    : reflections_(std::move(products)),
      strengths_(right.n_elem),
      diagonal_(right.n_elem),
      beside_(right.n_elem),
      right_(std::move(right)),
      size_(size) {
  if (right_.empty()) return;
  if (!reflections_.is_finite()) {
    size_ = arma::datum::inf;
    return;
  }
  constexpr arma::blas_int kBlock = 32;
  const auto order = static_cast<arma::blas_int>(right_.n_elem);
  const arma::blas_int work_size = kBlock * order;
  arma::vec work(work_size, arma::fill::none);
  arma::blas_int status = 0;
  dsytrd_("L", &order, reflections_.memptr(), &order, diagonal_.memptr(), beside_.memptr(),
          strengths_.memptr(), work.memptr(), &work_size, &status, 1);
  // No eigenvalue is larger, by Gershgorin's theorem.
  size_ = std::max(size_, diagonal_.max() + 2 * arma::abs(beside_).max());
  for (arma::uword step = 0; step + 1 < right_.n_elem; ++step) {
    reflections_.at(step + 1, step) = 1;
    reflect(right_, step);
  }
}

void ShiftedSystem::reflect(arma::vec& values, arma::uword step) const {
  const double* axis = reflections_.colptr(step) + step + 1;
  double* tail = values.memptr() + step + 1;
  const arma::uword length = values.n_elem - step - 1;
  const double amount = -strengths_[step] * dot_product(axis, tail, length);
  add_weighted_columns(axis, length, &amount, 1, tail);
}

std::optional<arma::vec> ShiftedSystem::pivots(double shift) const {
  arma::vec pivots = diagonal_ + shift;
  for (arma::uword at = 0; at < pivots.n_elem; ++at) {
    if (at > 0) pivots[at] -= beside_[at - 1] * (beside_[at - 1] / pivots[at - 1]);
    if (!(pivots[at] > 0)) return std::nullopt;
  }
  return pivots;
}

std::optional<arma::vec> ShiftedSystem::solve(double shift) const {
  // Rounding moved the eigenvalues by about 1e-16 of the size, so each must be well above that.
  constexpr double kSharp = 1e-6;
  const std::optional<arma::vec> divisors = pivots(shift);
  if (!divisors || !pivots(shift - kSharp * size_)) return std::nullopt;
  arma::vec solution = right_;
  for (arma::uword at = 1; at < solution.n_elem; ++at)
    solution[at] -= beside_[at - 1] / (*divisors)[at - 1] * solution[at - 1];
  for (arma::uword at = solution.n_elem; at-- > 0;) {
    if (at + 1 < solution.n_elem) solution[at] -= beside_[at] * solution[at + 1];
    solution[at] /= (*divisors)[at];
  }
  for (arma::uword step = solution.n_elem; step > 1; --step) reflect(solution, step - 2);
  return solution;
}

}  // namespace moviola

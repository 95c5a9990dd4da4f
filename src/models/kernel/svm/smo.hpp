#pragma once

#include <stop_token>
#include <string>

#include "models/kernel/svm/kernel_rows.hpp"
#include "models/kernel/svm/smo_simd.hpp"
#include "numeric/aligned_vector.hpp"

namespace moviola {

/// What all the solving for one fit may spend.
struct SmoBudget {
  static constexpr long kMaxSteps = 10'000'000;

  std::stop_token stop;
  long steps_left = kMaxSteps;

  /// For Fit::cap_reached.
  [[nodiscard]] std::string cap_note() const;
};

/// Sequential minimal optimisation (Platt 1998) of the dual that both support vector machines have:
///
///   minimise w'Kw / 2 - targets'w + epsilon sum |w|, with sum w = 0 and lower <= w <= upper.
///
/// A classifier has targets of 1 and -1, no epsilon, and one bound of each row at zero.
///
/// A row's residual is its target less (Kw)_i. Its rise level is how fast the objective improves as its
/// weight rises, and its fall level how fast it worsens as the weight falls: each is the residual plus an
/// offset, which is infinite at a bound. A step moves weight to a row of high rise level from one of low fall
/// level. At the optimum no rise level is above any fall level, and the machine's constant lies between them.
class Smo {
 public:
  /// Starts from weights of zero. `rows` must outlive it.
  Smo(KernelRows& rows, const arma::vec& targets, arma::vec lower, arma::vec upper, double epsilon);

  /// Steps until no rise level is `tolerance` above a fall level, or the budget is spent.
  void solve(double tolerance, SmoBudget& budget);

  /// Holds these rows' weights at zero from now on, as if they were not in the table. Their residuals are
  /// still kept, and the other weights stay as a start for the next `solve`.
  void leave_out(const arma::uvec& rows);

  [[nodiscard]] const arma::vec& weights() const { return weights_; }
  [[nodiscard]] double residual(arma::uword row) const { return residuals_[row]; }
  [[nodiscard]] double constant() const;

 private:
  [[nodiscard]] double rise_level(arma::uword row) const { return residuals_[row] + rise_offsets_[row]; }
  [[nodiscard]] double fall_level(arma::uword row) const { return residuals_[row] + fall_offsets_[row]; }
  /// Leaves the residuals to the caller.
  void set_weight(arma::uword row, double weight);
  void move_weight(arma::uword row, double weight);
  /// Makes the best step between two rows, and gives its size. Leaves the residuals to the caller.
  double trade(arma::uword riser, arma::uword faller, double kernel_value);
  /// Solves for the rows that could take part in a step now, if they are few. False if they are not.
  bool solve_shrunk(double highest_rise, double lowest_fall, double tolerance, SmoBudget& budget);

  KernelRows* rows_;
  arma::vec lower_;
  arma::vec upper_;
  double epsilon_;
  arma::vec weights_;
  // Padded like the kernel's rows, with rows that can neither rise nor fall.
  AlignedVector residuals_;
  AlignedVector rise_offsets_;
  AlignedVector fall_offsets_;
  AlignedVector diagonal_;
};

}  // namespace moviola

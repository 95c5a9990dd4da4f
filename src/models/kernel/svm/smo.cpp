#include "models/kernel/svm/smo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/cancellation.hpp"

namespace moviola {
namespace {

constexpr long kStepsBetweenShrinks = 200;
/// With fewer rows, a step's passes cost no more than its bookkeeping.
constexpr arma::uword kRowsWorthShrinking = 128;

}  // namespace

std::string SmoBudget::cap_note() const {
  return steps_left > 0 ? "" : fmt::format("the solver stopped at {} iterations", kMaxSteps);
}

Smo::Smo(KernelRows& rows, const arma::vec& targets, arma::vec lower, arma::vec upper, double epsilon)
    : rows_(&rows),
      lower_(std::move(lower)),
      upper_(std::move(upper)),
      epsilon_(epsilon),
      weights_(rows.size()),
      residuals_(rows.stride()),
      rise_offsets_(rows.stride(), -arma::datum::inf),
      fall_offsets_(rows.stride(), arma::datum::inf),
      diagonal_(rows.stride()) {
  std::ranges::copy(targets, residuals_.begin());
  std::ranges::copy(rows.diagonal(), diagonal_.begin());
  for (arma::uword row = 0; row < rows.size(); ++row) set_weight(row, 0);
}

void Smo::set_weight(arma::uword row, double weight) {
  weights_[row] = weight;
  rise_offsets_[row] = weight >= upper_[row] ? -arma::datum::inf : weight < 0 ? epsilon_ : -epsilon_;
  fall_offsets_[row] = weight <= lower_[row] ? arma::datum::inf : weight > 0 ? -epsilon_ : epsilon_;
}

void Smo::move_weight(arma::uword row, double weight) {
  if (weight != weights_[row]) {
    subtract_row(weight - weights_[row], (*rows_)[row], residuals_.size(), residuals_.data());
  }
  set_weight(row, weight);
}

double Smo::trade(arma::uword riser, arma::uword faller, double kernel_value) {
  const double curvature = std::max(diagonal_[riser] + diagonal_[faller] - 2 * kernel_value, kLeastCurvature);
  // The objective has a corner where a weight is zero, so a step stops there.
  const double ceiling = weights_[riser] < 0 && epsilon_ > 0 ? 0 : upper_[riser];
  const double floor = weights_[faller] > 0 && epsilon_ > 0 ? 0 : lower_[faller];
  const double room_above = ceiling - weights_[riser];
  const double room_below = weights_[faller] - floor;
  const double step =
      std::min({(rise_level(riser) - fall_level(faller)) / curvature, room_above, room_below});
  // Rounding must not leave a weight a hair from its bound, where it would count as free and fix the
  // constant.
  const double reach = step * (1 + 1e-12);
  set_weight(riser, reach >= room_above ? ceiling : weights_[riser] + step);
  set_weight(faller, reach >= room_below ? floor : weights_[faller] - step);
  return step;
}

void Smo::solve(double tolerance, SmoBudget& budget) {
  const SmoArrays arrays{residuals_.size(), residuals_.data(), rise_offsets_.data(), fall_offsets_.data(),
                         diagonal_.data()};
  const auto find_riser = [&] { return step_and_find_riser(arrays, 0, (*rows_)[0], (*rows_)[0]); };
  SmoChoice riser = find_riser();
  for (long turn = 1; budget.steps_left > 0; ++turn) {
    const float* rising = (*rows_)[riser.row];
    const SmoChoice faller = find_faller(arrays, riser, rising);
    if (!(riser.level - faller.level >= tolerance)) return;
    if (turn % kStepsBetweenShrinks == 0) {
      stop_if_requested(budget.stop);
      if (solve_shrunk(riser.level, faller.level, tolerance, budget)) {
        riser = find_riser();
        continue;
      }
    }
    const double step = trade(riser.row, faller.row, rising[faller.row]);
    riser = step_and_find_riser(arrays, step, rising, (*rows_)[faller.row]);
    --budget.steps_left;
  }
}

// Shrinking (Joachims 1999). The rows still in play make a problem of the same form, whose passes are
// shorter. Others may come into play as it moves, so it is solved only part of the way before all are looked
// at again.
bool Smo::solve_shrunk(double highest_rise, double lowest_fall, double tolerance, SmoBudget& budget) {
  if (weights_.n_elem < kRowsWorthShrinking) return false;
  arma::uvec active(weights_.n_elem, arma::fill::none);
  arma::uword count = 0;
  for (arma::uword row = 0; row < weights_.n_elem; ++row) {
    active[count] = row;
    count += std::max(rise_level(row) - lowest_fall, highest_rise - fall_level(row)) >= 0 ? 1 : 0;
  }
  if (3 * count > weights_.n_elem) return false;
  active.resize(count);
  KernelRows rows(*rows_, active);
  Smo part(rows, arma::vec(residuals_.data(), weights_.n_elem)(active), lower_(active), upper_(active),
           epsilon_);
  for (arma::uword at = 0; at < count; ++at) part.set_weight(at, weights_[active[at]]);
  part.solve(std::max(tolerance, (highest_rise - lowest_fall) / 10), budget);
  for (arma::uword at = 0; at < count; ++at) {
    stop_if_requested(budget.stop);
    move_weight(active[at], part.weights_[at]);
  }
  return true;
}

void Smo::leave_out(const arma::uvec& rows) {
  // The weights must still sum to zero, so others give up as much as these took away.
  double excess = -arma::accu(weights_(rows));
  for (const arma::uword row : rows) {
    lower_[row] = upper_[row] = 0;
    move_weight(row, 0);
  }
  for (arma::uword row = 0; row < weights_.n_elem && excess != 0; ++row) {
    const double cut = std::clamp(excess, std::min(weights_[row], 0.0), std::max(weights_[row], 0.0));
    move_weight(row, weights_[row] - cut);
    excess -= cut;
  }
}

double Smo::constant() const {
  double highest_rise = -arma::datum::inf;
  double lowest_fall = arma::datum::inf;
  arma::running_stat<double> free_levels;
  for (arma::uword row = 0; row < weights_.n_elem; ++row) {
    highest_rise = std::max(highest_rise, rise_level(row));
    lowest_fall = std::min(lowest_fall, fall_level(row));
    if (rise_offsets_[row] == fall_offsets_[row]) free_levels(rise_level(row));
  }
  return free_levels.count() > 0 ? free_levels.mean() : (highest_rise + lowest_fall) / 2;
}

}  // namespace moviola

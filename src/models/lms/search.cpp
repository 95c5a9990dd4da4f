// Scoring the validation rows after every update costs far more than the updates. But the residuals are no
// shorter than their projection on a few fixed directions, the probes, and that projection is linear in the
// weights. So training records only this lower bound, and just the updates whose bound is under the best
// error so far are replayed and scored. The choice of probes affects the speed, never the winner.
#include "models/lms/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace moviola::lms {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

std::vector<std::uint32_t> in_order(std::size_t count) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::vector<std::uint32_t> permutation(std::size_t count, Random random) {
  std::vector<std::uint32_t> order = in_order(count);
  random.shuffle(std::span(order));
  return order;
}

Restart split_rows(const Schedule& schedule, const Samples& samples, Random random) {
  const std::size_t count = samples.y.n_elem;
  if (schedule.splits_blindly) {
    return {.order = permutation(count, random), .training_rows = schedule.training_rows};
  }
  const std::size_t held = count - schedule.training_rows;
  Fold fold = std::move(validation_folds(samples.identity, count, held, 1, random.child("folds")).front());
  random.shuffle(std::span(fold.train));
  const std::size_t training_rows = fold.train.size();
  fold.train.insert(fold.train.end(), fold.test.begin(), fold.test.end());
  return {.order = std::move(fold.train), .training_rows = training_rows};
}

/// Scales a restart's squared error to the number of validation rows that was planned, so that restarts
/// compare.
double error_factor(const Schedule& schedule, const Restart& restart) {
  return static_cast<double>(restart.order.size() - schedule.training_rows) / restart.validation().size();
}

/// From a matrix whose last column is the target.
Rows rows_of(const arma::mat& table) {
  Rows rows(table.n_rows, table.n_cols - 1);
  for (std::size_t index = 0; index < table.n_rows; ++index) {
    for (std::size_t at = 0; at < rows.width; ++at) rows.row(index)[at] = table.at(index, at);
    rows.facts[index] = {.target = table.at(index, rows.width), .max_rate = kNoLimit};
  }
  return rows;
}

/// Residuals swing from update to update along the longest columns, and otherwise resemble those that a
/// trial run ends with. `table` is used up.
void choose_probes(Rows& rows, const Schedule& schedule, arma::mat& table, const std::stop_token& stop) {
  Restart trial{.order = permutation(table.n_rows, Random(0)),
                .training_rows = schedule.training_rows,
                .bound = {.matrix = AlignedVector(kProbes * rows.stride)}};
  train(rows, schedule, {&trial, 1}, stop);
  AlignedVector weights = first_weights(rows, schedule);
  replay(rows, trial, 0, schedule.updates, weights);
  table.col(rows.width) -= table.head_cols(rows.width) * arma::vec(weights.data(), rows.width);
  for (std::size_t probe = 0; probe < kProbes; ++probe) {
    arma::vec lengths(rows.width);
    for (std::size_t at = 0; at < rows.width; ++at) lengths[at] = arma::norm(table.unsafe_col(at));
    const arma::vec direction =
        arma::normalise(table.col(probe + 1 < kProbes ? lengths.index_max() : rows.width));
    if (!direction.is_finite()) continue;
    for (std::size_t index = 0; index < table.n_rows; ++index) {
      rows.facts[index].probes[probe] = direction[index];
    }
    table.each_col([&](arma::vec& column) { column -= arma::dot(direction, column) * direction; });
  }
}

/// With P'P = LL' (Cholesky), the rows of inv(L) P' are orthonormal, so by Bessel's inequality
/// |inv(L) P' (Xw - y)| <= |Xw - y|. X'X is never formed: offsets and collinear columns cost no digits.
Bound validation_bound(const Rows& rows, std::span<const std::uint32_t> validation, double error_factor) {
  // A probe that the others nearly explain on these rows is dropped, which keeps L well conditioned.
  constexpr double kLeastNewShare = 0.01;
  constexpr double kRoundingMargin = 1 - 1e-9;
  std::array<PerProbe, kProbes> factor{};
  Bound bound = project_on_probes(rows, validation, factor);
  PerProbe inverse_diagonal{};
  for (std::size_t probe = 0; probe < kProbes; ++probe) {
    double* row = &bound.matrix[probe * rows.stride];
    double remainder = factor[probe][probe];
    for (std::size_t earlier = 0; earlier < probe; ++earlier) {
      double& entry = factor[probe][earlier];
      for (std::size_t k = 0; k < earlier; ++k) entry -= factor[probe][k] * factor[earlier][k];
      entry *= inverse_diagonal[earlier];
      remainder -= entry * entry;
      bound.offset[probe] -= entry * bound.offset[earlier];
      for (std::size_t at = 0; at < rows.width; ++at) {
        row[at] -= entry * bound.matrix[earlier * rows.stride + at];
      }
    }
    if (remainder > kLeastNewShare * factor[probe][probe]) inverse_diagonal[probe] = 1 / std::sqrt(remainder);
    bound.offset[probe] *= inverse_diagonal[probe];
    for (std::size_t at = 0; at < rows.width; ++at) row[at] *= inverse_diagonal[probe];
  }
  const double scale = kRoundingMargin * std::sqrt(error_factor);
  for (double& entry : bound.matrix) entry *= scale;
  for (double& entry : bound.offset) entry *= scale;
  return bound;
}

/// As many rows as there are columns, on which any weights have the same squared error as on the `chosen`
/// ones: R of [X y] = QR. It is the Gram matrix's Cholesky factor, without that matrix's cancellation.
Rows condense(const Rows& rows, std::span<const std::uint32_t> chosen) {
  arma::mat table(chosen.size(), rows.width + 1);
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    for (std::size_t at = 0; at < rows.width; ++at) table.at(index, at) = rows.row(chosen[index])[at];
    table.at(index, rows.width) = rows.facts[chosen[index]].target;
  }
  arma::mat orthogonal;
  arma::mat triangular;
  if (!arma::qr_econ(orthogonal, triangular, table)) throw FitError("lms could not factorise its inputs");
  return rows_of(triangular);
}

class BestWeights {
 public:
  BestWeights(const Problem& problem, const std::stop_token& stop)
      : rows_(problem.rows), schedule_(problem.schedule), stop_(stop) {}

  /// Scores the updates of `restart` that could win, the likeliest first.
  void examine(const Restart& restart) {
    if (restart.lowest_bound >= squared_error_) return;
    const std::size_t likeliest =
        std::ranges::find(restart.lower_bounds, restart.lowest_bound) - restart.lower_bounds.begin();
    const auto validation = restart.validation();
    AlignedVector weights = first_weights(rows_, schedule_);
    replay(rows_, restart, 0, likeliest + 1, weights);
    offer(restart, rows_, validation, weights);

    // Condensing costs about as much as scoring this many times for each column.
    constexpr std::size_t kScoresPerColumn = 4;
    const std::size_t open =
        std::ranges::count_if(restart.lower_bounds, [&](double bound) { return bound < squared_error_; });
    if (open > kScoresPerColumn * rows_.width && validation.size() > 2 * rows_.width) {
      const Rows condensed = condense(rows_, validation);
      offer_open_updates(restart, condensed, in_order(condensed.facts.size()));
    } else {
      offer_open_updates(restart, rows_, validation);
    }
  }

  [[nodiscard]] std::optional<Winner> winner() const {
    if (weights_.empty()) return std::nullopt;
    return Winner{arma::vec(weights_.data(), rows_.width),
                  squared_error_ / 2 / (rows_.facts.size() - schedule_.training_rows)};
  }

 private:
  void offer(const Restart& restart, const Rows& scored, std::span<const std::uint32_t> chosen,
             const AlignedVector& weights) {
    stop_if_requested(stop_);
    const double factor = error_factor(schedule_, restart);
    const double limit = squared_error_ / factor;
    const double error = squared_error(scored, chosen, weights, limit);
    if (error < limit) {
      squared_error_ = error * factor;
      weights_ = weights;
    }
  }

  void offer_open_updates(const Restart& restart, const Rows& scored, std::span<const std::uint32_t> chosen) {
    AlignedVector weights = first_weights(rows_, schedule_);
    for (std::size_t update = 0, made = 0; update < schedule_.updates; ++update) {
      if (restart.lower_bounds[update] >= squared_error_) continue;
      replay(rows_, restart, made, update + 1, weights);
      made = update + 1;
      offer(restart, scored, chosen, weights);
    }
  }

  const Rows& rows_;
  const Schedule& schedule_;
  const std::stop_token& stop_;
  double squared_error_ = kNoLimit;
  AlignedVector weights_;
};

bool has_diverged(const Problem& problem, const Restart& restart) {
  constexpr double kSquaredGrowth = 1e4;
  return !std::isfinite(restart.squared_training_errors) ||
         restart.squared_training_errors > kSquaredGrowth * problem.error_scale * restart.steps.size();
}

}  // namespace

Problem prepare(const Samples& samples, const Schedule& schedule) {
  arma::mat table = arma::join_rows(samples.x, arma::ones(samples.x.n_rows), samples.y);
  const arma::vec first_errors = samples.y - schedule.first_weight * (arma::sum(samples.x, 1) + 1);
  Problem problem{schedule, rows_of(table),
                  (arma::dot(first_errors, first_errors) + arma::dot(samples.y, samples.y)) / table.n_rows};
  if (schedule.limits_steps) {
    const arma::vec squared_lengths = arma::sum(arma::square(samples.x), 1) + 1;
    for (std::size_t index = 0; index < table.n_rows; ++index) {
      problem.rows.facts[index].max_rate = 1 / squared_lengths[index];
    }
  }
  choose_probes(problem.rows, schedule, table, samples.stop);
  return problem;
}

std::optional<Winner> search(const Problem& problem, const Samples& samples, std::size_t restarts,
                             const Random& random) {
  BestWeights best(problem, samples.stop);
  for (std::size_t first = 0; first < restarts; first += kRestartsAtOnce) {
    std::vector<Restart> group(std::min(kRestartsAtOnce, restarts - first));
    for (std::size_t member = 0; member < group.size(); ++member) {
      Restart& restart = group[member];
      restart = split_rows(problem.schedule, samples, random.child(first + member));
      restart.bound =
          validation_bound(problem.rows, restart.validation(), error_factor(problem.schedule, restart));
    }
    train(problem.rows, problem.schedule, group, samples.stop);

    if (std::ranges::any_of(group, [&](const Restart& restart) { return has_diverged(problem, restart); })) {
      return std::nullopt;
    }
    // The most promising restart goes first, since its error rules out most of the others.
    std::ranges::stable_sort(group, {}, &Restart::lowest_bound);
    for (const Restart& restart : group) best.examine(restart);
  }
  return best.winner();
}

}  // namespace moviola::lms

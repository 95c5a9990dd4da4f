#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "models/kernel/rvm_ascent.hpp"

// Adding a basis needs its inner product with every candidate: with all rows as candidates, a pass over the
// kernel matrix for each addition. So the solver climbs within a small pool, then makes one pass for all the
// bases that stayed, scores every row exactly, and refills the pool with the best. It ends where the plain
// algorithm may end, with no row worth adding, and never needs the whole matrix in memory.
namespace moviola {
namespace {

arma::uword pool_newcomers(arma::uword members) { return std::max<arma::uword>(128, members); }

/// Inner products of every basis, the bias last, with the targets and with the bases in the model.
class RvmSurvey {
 public:
  RvmSurvey(KernelMatrix& matrix, const arma::vec& targets) : matrix_(matrix), targets_(targets) {}

  /// Moves on to a model of these bases, whose columns are at `places` in `design`.
  void update(const arma::uvec& bases, const arma::mat& design, const arma::uvec& places) {
    const arma::uword rows = targets_.n_elem;
    arma::mat cross(rows + 1, bases.n_elem, arma::fill::none);
    std::vector<arma::uword> unseen;
    for (arma::uword member = 0; member < bases.n_elem; ++member) {
      const auto* known = std::find(bases_.begin(), bases_.end(), bases[member]);
      if (known == bases_.end()) {
        unseen.push_back(member);
      } else {
        cross.col(member) = all.cross.col(known - bases_.begin());
      }
    }
    all.cross = std::move(cross);
    bases_ = bases;
    const bool first = all.projections.is_empty();
    if (unseen.empty() && !first) return;

    arma::mat vectors = design.cols(places(arma::uvec(unseen))).t();
    if (first) vectors.insert_rows(vectors.n_rows, targets_.t());
    const arma::mat products = arma::join_rows(
        matrix_.premultiply(vectors, first ? &all.squared_norms : nullptr), vectors * arma::ones(rows));
    all.cross.cols(arma::uvec(unseen)) = products.head_rows(unseen.size()).t();
    if (!first) return;
    all.projections = products.tail_rows(1).t();
    all.squared_norms.insert_rows(rows, arma::vec{static_cast<double>(rows)});
  }

  RvmCandidates all;

 private:
  KernelMatrix& matrix_;
  const arma::vec& targets_;
  arma::uvec bases_;
};

/// The positions of the `count` greatest prospects that are not minus infinity; the earlier wins a tie.
arma::uvec best_prospects(const arma::vec& prospects, arma::uword count) {
  arma::uvec order = arma::find_finite(prospects);
  count = std::min(count, order.n_elem);
  std::nth_element(order.begin(), order.begin() + count, order.end(), [&](arma::uword a, arma::uword b) {
    return std::pair(-prospects[a], a) < std::pair(-prospects[b], b);
  });
  return arma::sort(order.head(count));
}

}  // namespace

RvmSolution solve_rvm_sequentially(KernelMatrix& matrix, const arma::vec& targets,
                                   const RvmStopping& stopping) {
  const arma::uword rows = targets.n_elem;
  // The bias starts in the model, with a broad prior. The first pool is rows spread evenly over the table.
  RvmSolution solution{.bases = {rows}, .penalties = {0.01}};
  const arma::uword spread = std::min(rows, pool_newcomers(0));
  arma::uvec pool =
      arma::join_cols(solution.bases, arma::regspace<arma::uvec>(0, spread - 1) * rows / spread);
  arma::mat design = rvm_design(matrix, pool);
  RvmCandidates candidates{arma::vec(design.n_cols), design.t() * targets, design.t() * arma::ones(rows)};
  add_squares(design.memptr(), rows, design.n_cols, candidates.squared_norms.memptr(), nullptr);
  RvmSurvey survey(matrix, targets);
  int steps_left = stopping.max_iterations;
  for (bool first = true;; first = false) {  // Every round but the last uses up steps.
    RvmAscent ascent(std::move(candidates), arma::find(arma::ones(solution.bases.n_elem)), solution.penalties,
                     targets);
    const double start = ascent.log_marginal_likelihood();
    ascent.climb(design, stopping, steps_left);
    solution.bases = pool(ascent.members());
    solution.penalties = ascent.penalties();
    solution.noise_variance = ascent.noise_variance();
    if (steps_left == 0) {
      solution.cap_reached = fmt::format("the RVM stopped at max_iterations ({})", stopping.max_iterations);
      break;
    }
    if (solution.bases.n_elem >= stopping.max_vectors) {
      solution.cap_reached = fmt::format("the RVM stopped at max_vectors ({})", stopping.max_vectors);
      break;
    }
    if (spread == rows || (!first && ascent.log_marginal_likelihood() <= start)) break;

    survey.update(solution.bases, design, ascent.members());
    design.reset();
    RvmAscent overall(std::move(survey.all), solution.bases, solution.penalties, targets);
    const arma::vec prospects = overall.prospects();
    survey.all = overall.release();
    if (prospects.max() <= stopping.tolerance) break;
    pool = arma::join_cols(solution.bases, best_prospects(prospects, pool_newcomers(solution.bases.n_elem)));
    design = rvm_design(matrix, pool);
    candidates = {survey.all.squared_norms(pool), survey.all.projections(pool), survey.all.cross.rows(pool)};
  }
  return solution;
}

}  // namespace moviola

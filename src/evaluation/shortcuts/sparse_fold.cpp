#include "evaluation/pipeline/many_levels.hpp"
#include "evaluation/shortcuts/ridge_fold.hpp"
#include "numeric/ridge/sparse_ridge.hpp"

namespace moviola {
namespace {

std::vector<ColumnFacts> facts_of_levels(const LevelMatrix& x) {
  const Centring centring = centring_of(x, {});
  const auto rows = static_cast<double>(x.rows());
  std::vector<ColumnFacts> facts(x.width());
  for (arma::uword at = 0; at < facts.size(); ++at) {
    facts[at] = {centring.mean[at], centring.spread[at] * std::sqrt(rows / (rows - 1)),
                 centring.spread[at] == 0 ? 1.0 : 0.0, 1};
  }
  const arma::mat numbers = x.numbers();
  const arma::uvec columns = x.number_columns();
  for (arma::uword at = 0; at < columns.n_elem; ++at) {
    facts[columns[at]].low = numbers.col(at).min();
    facts[columns[at]].high = numbers.col(at).max();
  }
  return facts;
}

std::shared_ptr<const AffineStep> fit_scaling(const Pipeline& pipeline, const LevelMatrix& x) {
  const ColumnScaling* scaling = scaling_of(pipeline);
  return scaling == nullptr ? nullptr : std::make_shared<const AffineStep>(scaling->fit(facts_of_levels(x)));
}

void add_solver(const RidgeTask& ridge, LevelMatrix x, const Rows& train, const AffineStep* step,
                RidgeFold& fold) {
  const Problem& problem = *ridge.task.design.problem;
  const arma::vec factor = step != nullptr ? step->factor : arma::ones(x.width());
  const auto solver = std::make_shared<const SparseRidge>(
      std::move(x), fold.prepared.preparation->scale.for_model(problem.truth_of(train)),
      ridge.pipeline.resampling.weights(problem, train), factor);
  fold.weights = [solver,
                  mean = step != nullptr ? arma::vec(step->apply(solver->mean().t()).t()) : solver->mean(),
                  stop = ridge.task.design.stop](double penalty) {
    std::optional<arma::vec> weights = solver->weights(penalty, stop);
    if (weights) weights = through_means(std::move(*weights), mean, solver->mean_target());
    return weights;
  };
}

}  // namespace

RidgeFold lone_sparse_fold(const RidgeTask& ridge) {
  const FoldTask& task = ridge.task;
  const Problem& problem = *task.design.problem;
  Fold rows = task.rows();
  const auto preparation = std::make_shared<Preparation>(
      Preparation{.encoder = Encoder::fit(ridge.whole->features, rows.train, ridge.pipeline.encoding),
                  .scale = {problem.target(), ridge.pipeline.target, false, Scaling::none,
                            problem.truth_of(rows.train)}});
  LevelMatrix x = level_matrix(preparation->encoder, ridge.whole->columns, rows.train);
  const auto step = fit_scaling(ridge.pipeline, x);
  if (step) preparation->steps = {step};
  RidgeFold fold{.prepared = {.preparation = preparation}};
  add_test_rows(fold.prepared, task.design, false, task.foresight, std::move(rows.test),
                [&] { return rows.train; }, {});
  add_solver(ridge, std::move(x), rows.train, step.get(), fold);
  return fold;
}

RidgeFold sparse_fold(const RidgeTask& ridge) {
  const Problem& problem = *ridge.task.design.problem;
  const WholeTable& whole = *ridge.whole;
  const Rows& rows = problem.rows();
  const auto all = shared_work<LevelMatrix>(
      ridge.task, "all", ridge.pipeline.preparation_key, rows.size() * (whole.columns.size() + 1),
      [&] { return level_matrix(whole.preparation->encoder, whole.columns, rows); });
  const Rows train = ridge.task.rows().train;
  LevelMatrix x = all->select(places_among(problem, train));
  const auto step = fit_scaling(ridge.pipeline, x);
  const arma::vec truth = problem.truth_of(train);
  const arma::vec counts = x.transposed_times(arma::ones(x.rows()));
  RidgeFold fold = fold_in_whole(ridge, {truth.min(), truth.max()},
                                 step ? std::vector<FittedStepPtr>{step} : std::vector<FittedStepPtr>(),
                                 [&](arma::uword level) { return counts[level] == 0; });
  add_solver(ridge, std::move(x), train, step.get(), fold);
  return fold;
}

}  // namespace moviola

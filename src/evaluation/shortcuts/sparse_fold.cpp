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

}  // namespace

RidgeFold sparse_fold(const RidgeTask& ridge) {
  const auto& [task, pipeline, has_ridge, whole] = ridge;
  const Problem& problem = *task.design.problem;
  Fold rows = task.rows();
  const arma::vec truth = problem.truth_of(rows.train);
  const auto preparation = std::make_shared<Preparation>(
      Preparation{.encoder = Encoder::fit(whole->features, rows.train, pipeline.encoding),
                  .scale = {problem.target(), pipeline.target, false, Scaling::none, truth}});
  LevelMatrix x = level_matrix(preparation->encoder, whole->columns, rows.train);
  std::shared_ptr<const AffineStep> step;
  if (const ColumnScaling* scaling = scaling_of(pipeline)) {
    step = std::make_shared<const AffineStep>(scaling->fit(facts_of_levels(x)));
    preparation->steps = {step};
  }
  const arma::vec factor = step ? step->factor : arma::ones(x.width());
  const auto solver =
      std::make_shared<const SparseRidge>(std::move(x), preparation->scale.for_model(truth),
                                          pipeline.resampling.weights(problem, rows.train), factor);
  RidgeFold fold{.prepared = {.preparation = preparation}};
  add_test_rows(fold.prepared, task.design, false, task.looks_forward, std::move(rows.test),
                [&] { return rows.train; }, {});
  fold.weights = [solver, mean = step ? arma::vec(step->apply(solver->mean().t()).t()) : solver->mean(),
                  stop = task.design.stop](double penalty) {
    std::optional<arma::vec> weights = solver->weights(penalty, stop);
    if (weights) weights = through_means(std::move(*weights), mean, solver->mean_target());
    return weights;
  };
  return fold;
}

}  // namespace moviola

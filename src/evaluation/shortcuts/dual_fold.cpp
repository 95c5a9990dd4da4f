#include <algorithm>

#include "evaluation/shortcuts/ridge_fold.hpp"
#include "numeric/ridge/row_products.hpp"

namespace moviola {

RidgeFold dual_fold(const RidgeTask& ridge) {
  const Problem& problem = *ridge.task.design.problem;
  const Preparation& preparation = *ridge.whole->preparation;
  const Rows& rows = problem.rows();
  const auto all = shared_work<RowProducts>(ridge.task, "all", ridge.pipeline.preparation_key,
                                            rows.size() * (preparation.width() + rows.size()),
                                            [&] { return RowProducts(ridge.whole->encode(rows)); });
  const Rows train = ridge.task.rows().train;
  const arma::uvec places = places_among(problem, train);
  const arma::vec truth = problem.truth_of(train);
  RidgeFold fold = fold_in_whole(ridge, {truth.min(), truth.max()}, {}, [&](arma::uword level) {
    return std::ranges::none_of(places,
                                [&](arma::uword at) { return all->x(at, level) + all->origin[level] == 1; });
  });
  fold.weights = [all, dual = DualRidge(*all, places, preparation.scale.for_model(truth))](double penalty) {
    return dual.weights(penalty);
  };
  return fold;
}

}  // namespace moviola

#include "evaluation/shortcuts/ridge_fold.hpp"
#include "numeric/ridge/moment_tree.hpp"
#include "numeric/ridge/normal_equations.hpp"
#include "numeric/spread.hpp"

namespace moviola {
namespace {

/// The inputs, the target as the model has it, and the target as it is, which bounds the labels.
MomentTree sum_stretches(const RidgeTask& ridge, const FoldLayout& layout) {
  const arma::uword inputs = ridge.whole->preparation->width();
  return {layout, inputs + 2, [whole = ridge.whole, &design = ridge.task.design](const Rows& rows) {
            stop_if_requested(design.stop);
            const arma::vec truth = design.problem->truth_of(rows);
            return arma::mat(arma::join_rows(
                whole->encode(rows), arma::join_rows(whole->preparation->scale.for_model(truth), truth)));
          }};
}

}  // namespace

RidgeFold summed_fold(const RidgeTask& ridge) {
  const FoldFamily& family = ridge.task.family;
  const FoldLayout& layout = *family.partition().layout();
  const arma::uword inputs = ridge.whole->preparation->width();
  const std::size_t values =
      layout.rows.size() +
      (inputs + 5) * std::min<std::size_t>(layout.rows.size(), 4 * layout.folds.size() * (inputs + 2));
  const auto tree = shared_work<MomentTree>(ridge.task, family.name, ridge.pipeline.preparation_key, values,
                                            [&] { return sum_stretches(ridge, layout); });
  const Moments moments = tree->of_training(layout.folds[family.index]);

  const arma::vec deviation = arma::sqrt(moments.products.diag() / (moments.count - 1));
  std::vector<ColumnFacts> facts(inputs + 1);
  arma::vec factor(inputs + 1);
  for (arma::uword at = 0; at <= inputs; ++at) {
    facts[at] = {moments.mean[at], deviation[at], moments.low[at], moments.high[at]};
    factor[at] = is_constant({moments.low[at], moments.high[at]}) ? 0 : 1;
  }
  const arma::uvec varying = arma::find(factor);
  if (factor.back() == 0 || !suits_sums_of_squares(moments.mean(varying), deviation(varying))) return {};
  facts.pop_back();
  factor.resize(inputs);

  arma::vec mean = moments.mean.head(inputs);
  std::shared_ptr<const AffineStep> step;
  if (const ColumnScaling* scaling = scaling_of(ridge.pipeline)) {
    step = std::make_shared<const AffineStep>(scaling->fit(facts));
    factor = step->factor;
    mean = step->apply(mean.t()).t();
  }
  RidgeFold fold = fold_in_whole(ridge, {moments.low.back(), moments.high.back()}, step,
                                 [&](arma::uword level) { return moments.high[level] == 0; });
  fold.weights = [equations = NormalEquations(moments, factor, ridge.whole->level_sets, ridge.has_ridge),
                  mean = std::move(mean), mean_target = moments.mean[inputs]](double penalty) {
    std::optional<arma::vec> weights = equations.weights(penalty);
    if (weights) weights = through_means(std::move(*weights), mean, mean_target);
    return weights;
  };
  return fold;
}

}  // namespace moviola

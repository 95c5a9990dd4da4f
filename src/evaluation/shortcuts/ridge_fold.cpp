#include "evaluation/shortcuts/ridge_fold.hpp"

#include "evaluation/pipeline/many_levels.hpp"

namespace moviola {
namespace {

TargetScale scale_for(const Problem& problem, const Pipeline& pipeline, std::pair<double, double> range) {
  return {problem.target(), pipeline.target, false, Scaling::none, {range.first, range.second}};
}

}  // namespace

std::shared_ptr<const WholeTable> whole_table(const Design& design, const Pipeline& pipeline) {
  const Problem& problem = *design.problem;
  const std::size_t bytes = sizeof(WholeTable) + sizeof(Encoder::Input) * problem.table().columns().size();
  return design.memo.get<WholeTable>(pipeline.preparation_key, bytes, [&] {
    WholeTable whole{.features = pipeline.features(problem)};
    whole.columns = feature_columns(whole.features);
    const arma::vec truth = problem.truth_of(problem.rows());
    whole.target_range = {truth.min(), truth.max()};
    whole.preparation = std::make_shared<const Preparation>(
        Preparation{.encoder = Encoder::fit(whole.features, problem.rows(), {}),
                    .scale = scale_for(problem, pipeline, whole.target_range)});
    arma::uword next = 0;
    for (const Encoder::Input& input : whole.preparation->encoder.inputs()) {
      if (!input.levels.empty())
        whole.level_sets.emplace_back(arma::regspace<arma::uvec>(next, next + input.levels.size() - 1));
      next += input.categorical ? input.levels.size() : 1;
    }
    return whole;
  });
}

const ColumnScaling* scaling_of(const Pipeline& pipeline) {
  return pipeline.steps.empty() ? nullptr : dynamic_cast<const ColumnScaling*>(pipeline.steps.front().get());
}

RidgeFold fold_in_whole(const RidgeTask& ridge, std::pair<double, double> target_range,
                        std::vector<FittedStepPtr> steps,
                        const std::function<bool(arma::uword level)>& is_unseen) {
  const FoldTask& task = ridge.task;
  const WholeTable& whole = *ridge.whole;
  RidgeFold fold{.prepared = {.preparation = whole.preparation}};
  if (!steps.empty() || target_range != whole.target_range) {
    const auto own = std::make_shared<Preparation>(*whole.preparation);
    own->scale = scale_for(*task.design.problem, ridge.pipeline, target_range);
    own->steps = std::move(steps);
    fold.prepared.preparation = own;
  }
  std::vector<arma::uword> unseen;
  for (const arma::uvec& levels : whole.level_sets)
    std::ranges::copy_if(levels, std::back_inserter(unseen), is_unseen);
  fold.unseen_levels = unseen;
  std::function<Inputs(const Rows&)> inputs;
  if (!has_many_levels(whole.preparation->encoder)) {
    inputs = [&](const Rows& rows) {
      Inputs made = fold.prepared.preparation->inputs(whole.encode(rows));
      made.memo = task.folds.nested();
      return made;
    };
  }
  add_test_rows(
      fold.prepared, task.design, false, task.foresight, task.family.partition().test(task.family.index),
      [&] { return task.rows().train; }, inputs);
  return fold;
}

arma::uvec places_among(const Problem& problem, const Rows& rows) {
  Rows place_of_row(problem.table().row_count());
  for (std::uint32_t place = 0; place < problem.rows().size(); ++place)
    place_of_row[problem.rows()[place]] = place;
  arma::uvec places(rows.size(), arma::fill::none);
  std::ranges::transform(rows, places.begin(), [&](std::uint32_t row) { return place_of_row[row]; });
  return places;
}

arma::vec through_means(arma::vec weights, const arma::vec& mean, double mean_target) {
  const double constant = mean_target - arma::accu(weights % mean);
  weights.resize(weights.n_elem + 1);
  weights.back() = constant;
  return weights;
}

}  // namespace moviola

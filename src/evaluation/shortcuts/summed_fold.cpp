#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "evaluation/shortcuts/ridge_fold.hpp"
#include "numeric/ridge/filled_moments.hpp"
#include "numeric/ridge/moment_tree.hpp"
#include "numeric/ridge/normal_equations.hpp"
#include "numeric/spread.hpp"

namespace moviola {
namespace {

GapFilling gaps_in(const WholeTable& whole, const Rows& rows) {
  std::vector<arma::uword> inputs;
  std::vector<double> stand_ins;
  arma::uword next = 0;
  for (std::size_t at = 0; at < whole.columns.size(); ++at) {
    const Encoder::Input& input = whole.preparation->encoder.inputs()[at];
    const std::vector<double>& values = whole.columns[at]->values;
    const auto is_gap = [&](std::uint32_t row) { return std::isnan(values[row]); };
    if (!input.categorical && std::ranges::any_of(rows, is_gap)) {
      const auto present = std::ranges::find_if_not(rows, is_gap);
      inputs.push_back(next);
      stand_ins.push_back(present == rows.end() ? 0 : values[*present]);
    }
    next += input.categorical ? input.levels.size() : 1;
  }
  return {inputs, stand_ins};
}

/// Of the inputs, the target as the model has it, and the target as it is, which bounds the labels.
struct StretchSums {
  StretchSums(const RidgeTask& ridge, const FoldLayout& layout)
      : gaps(gaps_in(*ridge.whole, ridge.pipeline.encoding.imputation ? layout.rows : Rows())),
        tree(layout, ridge.whole->preparation->width() + 2 + gaps.added_columns(),
             [whole = ridge.whole, &design = ridge.task.design, gaps = gaps](const Rows& rows) {
               stop_if_requested(design.stop);
               const arma::vec truth = design.problem->truth_of(rows);
               return gaps.widen(arma::join_rows(
                   whole->encode(rows), arma::join_rows(whole->preparation->scale.for_model(truth), truth)));
             }) {}

  GapFilling gaps;
  MomentTree tree;
};

/// Does for one fold what its own encoder would. Such a fold's model is never saved.
class FillWithMeans : public FittedStep {
 public:
  explicit FillWithMeans(arma::vec means) : means_(std::move(means)) {}
  [[nodiscard]] arma::uword width() const override { return means_.n_elem; }
  [[nodiscard]] arma::mat apply(arma::mat x) const override {
    for (arma::uword at = 0; at < means_.n_elem && !x.empty(); ++at)
      x.col(at).replace(arma::datum::nan, means_[at]);
    return x;
  }
  [[nodiscard]] Json save() const override {
    throw FitError("a fold that shares its sums has no model to save");
  }

 private:
  arma::vec means_;
};

}  // namespace

RidgeFold summed_fold(const RidgeTask& ridge) {
  const FoldFamily& family = ridge.task.family;
  const FoldLayout& layout = *family.partition().layout();
  const arma::uword inputs = ridge.whole->preparation->width();
  const arma::uword widest = ridge.pipeline.encoding.imputation ? 3 * inputs + 5 : inputs + 5;
  const std::size_t values =
      layout.rows.size() +
      widest * std::min<std::size_t>(layout.rows.size(), 4 * layout.folds.size() * widest);
  const auto sums = shared_work<StretchSums>(ridge.task, family.name, ridge.pipeline.preparation_key, values,
                                             [&] { return StretchSums(ridge, layout); });
  const std::optional<Moments> filled = sums->gaps.filled(sums->tree.of_training(layout.folds[family.index]));
  if (!filled) return {};
  const Moments& moments = *filled;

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
  std::vector<FittedStepPtr> steps;
  if (ridge.pipeline.encoding.imputation) steps.push_back(std::make_shared<const FillWithMeans>(mean));
  if (const ColumnScaling* scaling = scaling_of(ridge.pipeline)) {
    const auto step = std::make_shared<const AffineStep>(scaling->fit(facts));
    steps.push_back(step);
    factor = step->factor;
    mean = step->apply(mean.t()).t();
  }
  RidgeFold fold = fold_in_whole(ridge, {moments.low.back(), moments.high.back()}, std::move(steps),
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

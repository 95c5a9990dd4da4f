#include "evaluation/shortcuts/shortcut.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "evaluation/pipeline/many_levels.hpp"
#include "evaluation/shortcuts/ridge_fold.hpp"
#include "models/linear/linear.hpp"
#include "models/linear/linear_unit.hpp"

namespace moviola {
namespace {

constexpr std::size_t kFewFolds = 30;

struct Route {
  RidgeFold (*make)(const RidgeTask&) = nullptr;
  std::shared_ptr<const WholeTable> whole;
  std::size_t fold_bytes = 0;
};

/// Steps other than one scaling, and resampling, need the rows themselves.
bool has_plain_steps(const Pipeline& pipeline) {
  return !pipeline.resampling.rearranges() && pipeline.target_scaling == Scaling::none &&
         (pipeline.steps.empty() || (pipeline.steps.size() == 1 && scaling_of(pipeline) != nullptr));
}

/// The folds of the task's partition, if they can share their sums and are enough to gain by it.
const FoldLayout* sharing_folds(const FoldTask& task, const Pipeline& pipeline) {
  if (!task.family.partition || pipeline.resampling.has_weights()) return nullptr;
  const FoldLayout* layout = task.family.partition().layout();
  if (layout == nullptr || layout->folds.size() <= 2) return nullptr;
  if (!pipeline.encoding.imputation) return layout;
  // Only a mean follows from sums, and those take up to three times the columns.
  const bool fills_with_means =
      pipeline.encoding.imputation == Imputation::mean && pipeline.target.transform == Transform::none;
  return fills_with_means && layout->folds.size() > kFewFolds ? layout : nullptr;
}

bool leaves_one_out(const FoldLayout& layout, std::size_t rows) {
  return std::ranges::all_of(layout.folds, [&](const FoldLayout::Parts& fold) {
    return fold.test.size() == 1 && fold.train[0].size() + fold.train[1].size() + 1 == rows;
  });
}

/// With many levels: whether a fold is quicker to solve from sums, which take the square of the width for
/// each row and its cube for each fold, than by passes over the levels of its rows. The factors are measured.
bool sums_pay(const FoldLayout& layout, const WholeTable& whole, double trained) {
  const auto width = static_cast<double>(whole.preparation->width());
  const double rows_a_fold =
      static_cast<double>(layout.rows.size()) / static_cast<double>(layout.folds.size());
  return width * width * (width + rows_a_fold / 4) <
         300 * trained * static_cast<double>(whole.columns.size());
}

Route choose_route(const RidgeTask& ridge) {
  const auto& [task, pipeline, has_ridge, whole] = ridge;
  const std::size_t rows = task.design.problem->rows().size();
  const std::size_t width = whole->preparation->width();
  const FoldLayout* layout = sharing_folds(task, pipeline);
  const bool fills_gaps = pipeline.encoding.imputation.has_value();
  const bool is_as_read = pipeline.steps.empty() && !fills_gaps;
  constexpr std::size_t kMostSummedInputs = 1000;
  const auto route = [&](RidgeFold (*make)(const RidgeTask&), std::size_t values) {
    return Route{make, ridge.whole,
                 sizeof(RidgeFold) + sizeof(Encoder::Input) * width + sizeof(double) * values};
  };
  const std::size_t trained =
      layout != nullptr ? std::ranges::max(task.family.partition().train_sizes) : rows;
  const bool downdates =
      layout != nullptr && is_as_read && (has_ridge || width + 2 < rows) && leaves_one_out(*layout, rows);
  if (has_many_levels(whole->preparation->encoder) && (layout == nullptr || width > kMostSummedInputs ||
                                                       !(downdates || sums_pay(*layout, *whole, trained)))) {
    return route(layout == nullptr || fills_gaps ? lone_sparse_fold : sparse_fold,
                 rows * (whole->columns.size() + 4) + 8 * width);
  }
  if (layout == nullptr) return {};
  const std::size_t folds = layout->folds.size();
  const std::size_t tested = layout->tested.size() / folds + 1;
  if (downdates) return route(left_out_fold, 4 * width);
  if (width < std::min(layout->rows.size(), 2 * trained))
    return route(summed_fold, (2 * width + tested) * (width + 1));
  if (is_as_read && has_ridge && rows <= 2 * width)
    return route(dual_fold, rows * rows + (tested + rows / folds) * width);
  return {};
}

}  // namespace

std::optional<ShortcutFit> fit_by_shortcut(const FoldTask& task, const Pipeline& pipeline) {
  const Problem& problem = *task.design.problem;
  // Below this, any fit takes microseconds.
  constexpr std::size_t kFewestRowsInAllFolds = 1000;
  if (problem.rows().size() * std::max<std::size_t>(task.design.folds(), 5) < kFewestRowsInAllFolds)
    return std::nullopt;
  const std::optional<double> ridge = fixed_ridge(*pipeline.model);
  const bool is_mean = !pipeline.traits.uses_features;
  // A mean of labels may lie exactly between two of them, where a last digit would decide.
  if (!ridge || !has_plain_steps(pipeline) || (is_mean && !problem.target().class_values.empty()))
    return std::nullopt;

  const bool has_ridge = *ridge > 0;
  const std::string key = (has_ridge ? "+" : "0") + pipeline.preparation_key;
  const auto choose = [&] {
    return choose_route({task, pipeline, has_ridge, whole_table(task.design, pipeline)});
  };
  const auto route = task.family.partition ? shared_work<Route>(task, task.family.name, key, 0, choose)
                                           : std::make_shared<const Route>(choose());
  if (route->make == nullptr) return std::nullopt;
  stop_if_requested(task.design.stop);
  const auto fold = task.folds.get<RidgeFold>(task.name + " " + key, route->fold_bytes, [&] {
    return route->make({task, pipeline, has_ridge, route->whole});
  });
  std::optional<arma::vec> weights = fold->weights ? fold->weights(*ridge) : std::nullopt;
  if (!weights || !weights->is_finite()) return std::nullopt;

  (*weights)(fold->unseen_levels).zeros();
  ShortcutFit found{{fold, &fold->prepared},
                    {.model = std::make_shared<LinearUnit>(is_mean ? "mean" : "linear", *weights)}};
  if (is_mean) return found;
  weights->shed_rows(fold->unseen_levels);
  found.fit.figures["weights"].assign(weights->begin(), weights->end());
  return found;
}

}  // namespace moviola

#pragma once

#include "evaluation/pipeline/fitting.hpp"
#include "numeric/fold_layout.hpp"
#include "preprocess/affine.hpp"

// What the shortcuts have in common. Each of them is a file of this folder.
namespace moviola {

/// The inputs as they are encoded for all rows. Every fold can use that encoding, by giving no weight to a
/// level that it does not train on.
struct WholeTable {
  std::vector<Feature> features;
  std::vector<const Column*> columns;
  std::shared_ptr<const Preparation> preparation;  ///< Without steps.
  std::pair<double, double> target_range;
  std::vector<arma::uvec> level_sets;  ///< The inputs of each category.

  [[nodiscard]] arma::mat encode(const Rows& rows) const {
    return preparation->encoder.encode(columns, rows);
  }
};
std::shared_ptr<const WholeTable> whole_table(const Design& design, const Pipeline& pipeline);

struct RidgeTask {
  const FoldTask& task;
  const Pipeline& pipeline;
  bool has_ridge = false;  ///< Above 0.
  std::shared_ptr<const WholeTable> whole;
};

/// Work of about so many `values` that a family's folds have in common, and other cells too if `scope` names
/// it.
template <class Work, class Compute>
std::shared_ptr<const Work> shared_work(const FoldTask& task, const std::string& scope,
                                        const std::string& key, std::size_t values, const Compute& compute) {
  using Held = std::shared_ptr<const Work>;
  return *task.family.memo->get<Held>(key, 0, [&]() -> Held {
    if (scope.empty()) return std::make_shared<const Work>(compute());
    return task.design.memo.get<Work>(scope + " " + key, sizeof(double) * values, compute);
  });
}

/// A fold that the cells of a sweep over the ridge share.
struct RidgeFold {
  PreparedFold prepared;
  /// For a ridge, with the constant last; nothing where that is not safe. Empty if it is safe for none.
  std::function<std::optional<arma::vec>(double)> weights;
  arma::uvec unseen_levels;  ///< Inputs that the fold would not have, had it been encoded alone.
};

/// Null unless the pipeline starts by scaling each column.
const ColumnScaling* scaling_of(const Pipeline& pipeline);

/// A fold of the task's family in the whole table's encoding, with `steps` after it.
RidgeFold fold_in_whole(const RidgeTask& ridge, std::pair<double, double> target_range,
                        std::vector<FittedStepPtr> steps,
                        const std::function<bool(arma::uword level)>& is_unseen);

/// Where these rows stand among the problem's.
arma::uvec places_among(const Problem& problem, const Rows& rows);

/// `weights` and then the constant that takes them through the means, where the step, if any, has left those.
arma::vec through_means(arma::vec weights, const arma::vec& mean, double mean_target);

/// From the moments of stretches of rows: for more rows than inputs.
RidgeFold summed_fold(const RidgeTask& ridge);
/// From the fit on all rows: for leaving one out.
RidgeFold left_out_fold(const RidgeTask& ridge);
/// From the products of all pairs of rows: for more inputs than rows.
RidgeFold dual_fold(const RidgeTask& ridge);
/// From each row's levels: for categories that have many.
RidgeFold sparse_fold(const RidgeTask& ridge);
/// The same in an encoding of the fold's own, for one that can share nothing.
RidgeFold lone_sparse_fold(const RidgeTask& ridge);

}  // namespace moviola

#include <algorithm>
#include <mutex>

#include "evaluation/shortcuts/ridge_fold.hpp"
#include "numeric/ridge/left_out_row.hpp"

namespace moviola {
namespace {

/// The fit on all the problem's rows, by the quickest factorisation that is safe for a ridge.
class FitOnAll {
 public:
  FitOnAll(const Problem& problem, const WholeTable& whole, bool has_ridge)
      : x(whole.encode(problem.rows())),
        sorted_truth(arma::sort(problem.truth_of(problem.rows()))),
        sums(arma::sum(x, 0).t()),
        y_(whole.preparation->scale.for_model(problem.truth_of(problem.rows()))),
        first_(factorised(has_ridge ? LeastSquares::quick : LeastSquares::evened)) {}

  [[nodiscard]] std::optional<arma::vec> weights_without(arma::uword row, double ridge) const {
    if (!first_) return std::nullopt;
    if (first_->resolves(ridge)) return first_->weights(row, ridge);
    if (ridge == 0) return std::nullopt;
    std::call_once(exact_->once, [&] { exact_->fit = factorised(LeastSquares::exact); });
    return exact_->fit && exact_->fit->resolves(ridge) ? exact_->fit->weights(row, ridge) : std::nullopt;
  }

  arma::mat x;
  arma::vec sorted_truth;
  arma::vec sums;

 private:
  struct OnDemand {
    std::once_flag once;
    std::optional<LeftOutRow> fit;
  };

  /// A row that cannot be factorised fails only the folds that train on it.
  [[nodiscard]] std::optional<LeftOutRow> factorised(LeastSquares (*factorise)(const RegressionRows&)) const {
    try {
      return LeftOutRow(factorise({x, y_, arma::vec()}), x, y_);
    } catch (const FitError&) {
      return std::nullopt;
    }
  }

  arma::vec y_;
  std::optional<LeftOutRow> first_;
  std::unique_ptr<OnDemand> exact_ = std::make_unique<OnDemand>();
};

}  // namespace

RidgeFold left_out_fold(const RidgeTask& ridge) {
  const Problem& problem = *ridge.task.design.problem;
  const Rows& rows = problem.rows();
  const auto all =
      shared_work<FitOnAll>(ridge.task, "all", (ridge.has_ridge ? "+" : "0") + ridge.pipeline.preparation_key,
                            4 * rows.size() * (ridge.whole->preparation->width() + 1),
                            [&] { return FitOnAll(problem, *ridge.whole, ridge.has_ridge); });
  const FoldLayout& layout = *ridge.task.family.partition().layout();
  const std::uint32_t row = layout.tested[layout.folds[ridge.task.family.index].test.begin];
  const arma::uword at = std::ranges::lower_bound(rows, row) - rows.begin();
  const arma::vec& sorted = all->sorted_truth;
  const double truth = problem.truth()[row];
  RidgeFold fold = fold_in_whole(
      ridge,
      {sorted[truth == sorted.front() ? 1 : 0], sorted[sorted.n_elem - (truth == sorted.back() ? 2 : 1)]}, {},
      [&](arma::uword level) { return all->sums[level] == 1 && all->x(at, level) == 1; });
  fold.weights = [all, at](double penalty) { return all->weights_without(at, penalty); };
  return fold;
}

}  // namespace moviola

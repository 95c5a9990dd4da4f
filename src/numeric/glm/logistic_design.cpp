#include "numeric/glm/logistic_design.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace moviola {
namespace {

constexpr double kLogisticCurvature = 0.25;  // Of one row's loss, at even chances.

/// Many sparse columns are hardly correlated, and whitening them would cost more than the whole search.
arma::uvec columns_to_whiten(const ModelColumns& columns) {
  constexpr arma::uword kFewSparse = 100;
  arma::uvec is_dense(columns.inputs());
  for (arma::uword column = 0; column < is_dense.n_elem; ++column)
    is_dense[column] = columns.is_sparse(column) ? 0 : 1;
  if (is_dense.n_elem - arma::accu(is_dense) <= kFewSparse) is_dense.ones();
  return arma::find(is_dense);
}

LogisticColumns with_products(LogisticColumns columns, const arma::vec& weights) {
  columns.whitened = columns_to_whiten(columns.searched);
  require_model_memory(3.0 * sizeof(double) * columns.whitened.n_elem * columns.whitened.n_elem,
                       "logistic regression on unscaled inputs");
  columns.products = columns.searched.cross_products(
      columns.whitened, 0, weigh_rows(arma::ones(columns.searched.rows()), weights));
  return columns;
}

/// The directions are orthogonal already, so none is whitened.
LogisticColumns spectrum_columns(const RegressionRows& rows, CentredUnits units) {
  LogisticColumns columns{.centring = centring_of(rows.x, rows.weights, units)};
  const arma::mat x = weigh_rows(columns.centring.apply(rows.x), rows.weights);
  columns.spectrum =
      units == CentredUnits::spread ? Spectrum::ranked(x, columns.centring) : Spectrum::exact(x);
  auto scores = std::make_shared<arma::mat>(columns.spectrum->scores(x));
  if (!rows.weights.empty()) scores->each_col() /= arma::sqrt(rows.weights);
  columns.searched = ModelColumns(std::move(scores), rows.weights);
  return columns;
}

/// Under a ridge only the products between rows count, so any square root of theirs can stand for a wide
/// table.
LogisticColumns row_columns(ModelColumns inputs, const RegressionRows& rows) {
  arma::mat products = inputs.row_products();
  const double largest = products.diag().max();
  // Centring leaves the products singular. Adding to them all is adding a constant input, which drops out
  // again. A little more on the diagonal, too little to show beside the ridge, settles rows that are copies.
  constexpr double kJitter = 1e-12;
  constexpr double kUnseenJitter = 1e-7;
  products += largest / static_cast<double>(products.n_rows);
  products.diag() += kJitter * largest;
  auto root = std::make_shared<arma::mat>();
  if (!(largest > 1e-200) || !products.is_finite() || !arma::chol(*root, products, "lower"))
    return {.least_ridge = arma::datum::inf};
  const double safe = kJitter / kUnseenJitter * largest;
  return with_products({.searched = ModelColumns(root, rows.weights),
                        .least_ridge = std::pow(root->diag().min(), 2) >= safe ? 0 : safe,
                        .row_root = root,
                        .inputs = std::move(inputs)},
                       rows.weights);
}

std::shared_ptr<const LogisticColumns> columns_for(const RegressionRows& rows, double ridge,
                                                   const Memo& memo) {
  const arma::uword rank = std::min(rows.x.n_rows, rows.x.n_cols);
  const auto kept = [&](const char* key, arma::uword numbers, const auto& make) {
    return memo.get<LogisticColumns>(key, ModelColumns::bytes(rows.x) + sizeof(double) * numbers, make);
  };
  if (ridge == 0)
    return std::make_shared<const LogisticColumns>(spectrum_columns(rows, CentredUnits::spread));
  auto columns = kept("quick", (rank < rows.x.n_cols ? 2 : 1) * rank * rank, [&] {
    ModelColumns inputs(rows.x, rows.weights);
    if (columns_to_whiten(inputs).n_elem > rows.x.n_rows) return row_columns(std::move(inputs), rows);
    return with_products({std::move(inputs)}, rows.weights);
  });
  if (ridge >= columns->least_ridge) return columns;
  // What is left is a wide table in units that are far apart.
  columns =
      kept("exact", rank * (rank + rows.x.n_cols), [&] { return spectrum_columns(rows, CentredUnits::own); });
  if (columns->spectrum.value().resolves(ridge / kLogisticCurvature)) return columns;
  return std::make_shared<const LogisticColumns>(
      with_products({ModelColumns(rows.x, rows.weights)}, rows.weights));
}

}  // namespace

void LogisticDesign::check(double rows, double inputs, double weights_per_input) {
  constexpr double kSearchVectors = 50;
  const double rank = std::min(rows, inputs) + 1;
  require_model_memory(sizeof(double) * (2 * rows * inputs + 5 * rank * rank +
                                         weights_per_input * (3 * rows + inputs + kSearchVectors * rank)),
                       "logistic regression");
}

LogisticDesign::LogisticDesign(const RegressionRows& rows, arma::uword class_count, double ridge,
                               const Memo& memo)
    : classes(rows.y, rows.weights, class_count),
      shared(columns_for(rows, ridge, memo)),
      constant_scale(1 / std::sqrt(kLogisticCurvature * arma::accu(classes.weights))),
      penalty_roots_(std::sqrt(ridge) * columns().centring().factor),
      scales_(penalty_roots_) {
  scales_.transform([&](double root) { return 1 / std::hypot(1 / constant_scale, root); });
  if (shared->whitened.empty()) return;
  const arma::vec scales = scales_(shared->whitened);
  arma::mat curvature = kLogisticCurvature * shared->products % (scales * scales.t());
  curvature.diag().fill(1 + 1e-10);  // A little more than it is, so that collinear columns can be factorised.
  std::optional<GrowingFactor> factor = GrowingFactor::of(std::move(curvature));
  if (!factor)
    throw FitError("logistic regression failed: the inputs cannot be factorised; standardize them");
  correlations_ = std::move(*factor);
}

arma::vec LogisticDesign::weights_at(const double* coordinates) const {
  arma::vec weights(coordinates, scales_.n_elem);
  weights(shared->whitened) = correlations_.inverse_root_times(weights(shared->whitened));
  return weights % scales_;
}

double LogisticDesign::penalise(const arma::vec& weights, arma::vec slopes, double* by_coordinates) const {
  const arma::vec roots = weights % penalty_roots_;
  slopes = (slopes + roots % penalty_roots_) % scales_;
  slopes(shared->whitened) = correlations_.transposed_inverse_root_times(slopes(shared->whitened));
  std::ranges::copy(slopes, by_coordinates);
  return arma::accu(arma::square(roots)) / 2;
}

arma::mat LogisticDesign::restore(const arma::mat& weights, const arma::rowvec& at_mean) const {
  arma::mat restored = columns().centring().restore(weights, at_mean);
  if (shared->spectrum) {
    return shared->centring.restore(shared->spectrum->combine(restored.head_rows(columns().inputs())),
                                    restored.tail_rows(1));
  }
  if (!shared->row_root) return restored;
  const ModelColumns& inputs = shared->inputs;
  const arma::uvec all = arma::regspace<arma::uvec>(0, inputs.inputs() - 1);
  const arma::mat by_row = arma::solve(arma::trimatu(shared->row_root->t()),
                                       restored.head_rows(columns().inputs()), arma::solve_opts::fast);
  arma::mat by_input(all.n_elem, by_row.n_cols);
  for (arma::uword score = 0; score < by_row.n_cols; ++score)
    by_input.col(score) = inputs.products(all, by_row.col(score)) % arma::square(inputs.centring().spread);
  return inputs.centring().restore(by_input, at_mean);
}

}  // namespace moviola

#include "numeric/regression/logistic_design.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace moviola {
namespace {

constexpr double kLogisticCurvature = 0.25;  // Of one row's loss, at even chances.

arma::mat whitening_basis(const arma::mat& x, const arma::vec& penalty_roots) {
  require_model_memory(3.0 * sizeof(double) * x.n_cols * x.n_cols, "logistic regression on unscaled inputs");
  arma::mat curvature = x.t() * x;
  curvature *= kLogisticCurvature;
  const arma::vec scale = arma::vec(arma::hypot(arma::sqrt(curvature.diag()), penalty_roots)).replace(0, 1);
  curvature.each_col() /= scale;
  curvature.each_row() /= scale.t();
  curvature.diag().fill(1 + 1e-10);  // A little more than it is, so that collinear columns can be factorised.
  arma::mat root;
  arma::mat basis;
  if (!arma::chol(root, arma::symmatu(curvature)) || !arma::inv(basis, arma::trimatu(root))) {
    throw FitError("logistic regression failed: the inputs cannot be factorised; standardize them");
  }
  return basis.each_col() / scale;
}

}  // namespace

void LogisticDesign::check(double rows, double inputs, double weights_per_input) {
  constexpr double kSearchVectors = 50;
  const double rank = std::min(rows, inputs) + 1;
  require_model_memory(sizeof(double) * (2 * rows * inputs + 5 * rank * rank +
                                         weights_per_input * (3 * rows + inputs + kSearchVectors * rank)),
                       "logistic regression");
}

LogisticDesign::LogisticDesign(const RegressionRows& rows, arma::uword class_count, double ridge)
    : classes(rows.y, rows.weights, class_count) {
  if (ridge == 0 || rows.x.n_cols > rows.x.n_rows) {
    centring = centring_of(rows.x, rows.weights, ridge == 0 ? CentredUnits::spread : CentredUnits::own);
    x = weigh_rows(centring.apply(rows.x), rows.weights);
    spectrum = ridge == 0 ? Spectrum::ranked(x, centring) : Spectrum::quick(x);
    if (ridge > 0 && !spectrum->resolves(ridge / kLogisticCurvature)) spectrum = Spectrum::exact(x);
    if (ridge > 0 && !spectrum->resolves(ridge / kLogisticCurvature)) spectrum.reset();
  }
  if (spectrum) {
    x = spectrum->scores(x);
    if (!rows.weights.empty()) x.each_col() /= arma::sqrt(rows.weights);
    penalty_roots = std::sqrt(ridge) * arma::ones(x.n_cols);
    basis =
        arma::diagmat(1 / arma::hypot(std::sqrt(kLogisticCurvature) * spectrum->singular(), penalty_roots));
  } else {
    centring = centring_of(rows.x, rows.weights, CentredUnits::spread);
    x = centring.apply(rows.x);
    penalty_roots = std::sqrt(ridge) * centring.factor;
    if (!x.empty()) basis = whitening_basis(x, penalty_roots);
  }
  x.resize(classes.labels.n_elem, x.n_cols);
  constant_scale = 1 / std::sqrt(kLogisticCurvature * static_cast<double>(x.n_rows));
}

arma::mat LogisticDesign::restore(const arma::mat& weights, const arma::rowvec& at_mean) const {
  return centring.restore(spectrum ? spectrum->combine(weights) : weights, at_mean);
}

double LogisticDesign::penalise(const arma::mat& weights, arma::mat& slopes) const {
  const arma::mat roots = weights.each_col() % penalty_roots;
  slopes += roots.each_col() % penalty_roots;
  return arma::dot(roots, roots) / 2;
}

}  // namespace moviola

#include "models/classifiers/logistic_design.hpp"

#include "core/limits.hpp"
#include "models/classifiers/class_counts.hpp"

namespace moviola {
namespace {

constexpr double kLogisticCurvature = 0.25;  // Of one row's loss, at even chances.

arma::mat whitening_basis(const arma::mat& centred, double ridge) {
  if (centred.n_cols == 0) return {};
  arma::mat curvature = kLogisticCurvature * centred.t() * centred;
  curvature.diag() += ridge;
  const arma::vec scale = arma::vec(arma::sqrt(curvature.diag())).replace(0, 1);
  curvature /= scale * scale.t();
  arma::vec values;
  arma::mat vectors;
  if (!curvature.is_finite() || !arma::eig_sym(values, vectors, curvature)) {
    throw FitError("logistic regression failed: the inputs are too large to factorise; standardize them");
  }
  const arma::uvec kept = arma::find(values > 1e-12 * values.max());
  arma::mat basis = vectors.cols(kept);
  basis.each_row() /= arma::sqrt(values(kept)).t();
  basis.each_col() /= scale;
  return basis;
}

}  // namespace

LogisticOptions read_logistic_options(Parameters& parameters) {
  return {
      parameters.real("ridge", 1, Range::at_least(0),
                      "Penalty on half the sum of squared weights: scikit-learn's 1/C. With 0, classes that "
                      "the inputs separate get probabilities of 0 and 1."),
      parameters.integer("max_evaluations", 2000, Range::at_least(1),
                         "Cap on evaluations of the likelihood.")};
}

void LogisticDesign::check(const TrainingShape& shape, double weights_per_input) {
  constexpr double kSearchVectors = 50;
  const double rows = static_cast<double>(shape.rows + shape.class_count);
  const double inputs = static_cast<double>(shape.inputs) + 1;
  require_model_memory(sizeof(double) * (inputs * (rows + 5 * inputs) +
                                         weights_per_input * (2 * rows + kSearchVectors * inputs)),
                       "logistic regression");
}

LogisticDesign::LogisticDesign(const Samples& samples, double ridge)
    : mean(samples.x.n_cols), class_counts(weighted_class_counts(samples)) {
  const arma::uvec absent = arma::find(class_counts == kAbsentClassWeight);
  labels = arma::join_cols(arma::conv_to<arma::uvec>::from(samples.y), absent);
  row_weights.ones(labels.n_elem);
  row_weights.tail(absent.n_elem).fill(kAbsentClassWeight);
  x.zeros(labels.n_elem, samples.x.n_cols);
  for (arma::uword input = 0; input < x.n_cols; ++input) {
    const arma::vec column = samples.x.unsafe_col(input);
    mean[input] = column.min() == column.max() ? column[0] : arma::mean(column);
    x.col(input).head(column.n_elem) = column - mean[input];
  }
  basis = whitening_basis(x, ridge);
  constant_scale = 1 / std::sqrt(kLogisticCurvature * static_cast<double>(labels.n_elem));
}

arma::mat linear_scores(const arma::mat& x, const arma::mat& weights) {
  arma::mat scores(x.n_rows, weights.n_cols);
  for (arma::uword score = 0; score < weights.n_cols; ++score) {
    for (arma::uword input = 0; input < x.n_cols; ++input) {
      scores.col(score) += weights(input, score) * x.unsafe_col(input);
    }
  }
  return scores;
}

}  // namespace moviola

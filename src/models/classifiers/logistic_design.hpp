#pragma once

#include "models/model.hpp"
#include "numeric/minimize.hpp"

namespace moviola {

struct LogisticOptions {
  double ridge = 0;
  int max_evaluations = 0;
};
LogisticOptions read_logistic_options(Parameters& parameters);

/// Training rows as both logistic models search them. The search runs in coordinates where the loss curves
/// about equally in every direction, which spares it the inputs' units and correlations.
struct LogisticDesign {
  LogisticDesign(const Samples& samples, double ridge);
  static void check(const TrainingShape& shape, double weights_per_input);

  arma::rowvec mean;
  /// The centred inputs, then a row of zeros for each absent class, which keeps its constant finite.
  arma::mat x;
  arma::uvec labels;
  arma::vec row_weights;
  arma::vec class_counts;
  arma::mat basis;            ///< weights = basis * coordinates. It leaves out collinear directions.
  double constant_scale = 0;  ///< The same for a constant.
};

/// x * weights, summed column by column so that a row's bits do not depend on the rows around it.
arma::mat linear_scores(const arma::mat& x, const arma::mat& weights);

}  // namespace moviola

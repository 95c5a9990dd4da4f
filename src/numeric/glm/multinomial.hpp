#pragma once

#include <armadillo>
#include <stop_token>
#include <string>
#include <vector>

#include "numeric/glm/logistic_design.hpp"

namespace moviola {

struct MultinomialFit {
  /// A column per class: a weight for each column of the design, then the constant.
  arma::mat weights;
  arma::mat by_contrast;  ///< The same for each of class_contrasts, without the constants.
  double loss = 0;        ///< The negative log-likelihood, plus the penalty.
  std::string cap_note;
};

MultinomialFit fit_multinomial(const LogisticDesign& design, int max_evaluations,
                               const std::stop_token& stop);

/// For each class after the first, a matrix R such that RR' is the covariance of its column of `weights`
/// minus the first class's, in the units of the design's spectrum. It is for a fit without a penalty, and
/// empty if the likelihood is flat there.
std::vector<arma::mat> covariance_roots(const LogisticDesign& design, const arma::mat& weights);

}  // namespace moviola

#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType rvm_type();
ModelType rvc_type();
ModelType svr_type();
ModelType svc_type();
ModelType rbf_network_type();
ModelType knn_type();

/// A class that the training rows lack counts as this much of a row, so that it is never called impossible.
inline constexpr double kUnseenClassRows = 0.5;

/// Samples::weights, or else ones.
inline arma::vec weights_or_ones(const Samples& samples) {
  return samples.weights.is_empty() ? arma::vec(samples.y.n_elem, arma::fill::ones) : samples.weights;
}

/// Numbers of a saved file as positions in a list. Throws InputError, naming `what`, if any is outside it.
inline arma::uvec positions_below(const arma::vec& numbers, arma::uword size, const std::string& what) {
  if (arma::any(numbers < 0 || numbers >= size || numbers != arma::floor(numbers))) {
    throw InputError(what + " must be whole numbers below " + std::to_string(size));
  }
  return arma::conv_to<arma::uvec>::from(numbers);
}

}  // namespace moviola

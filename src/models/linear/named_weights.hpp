#pragma once

#include "models/model.hpp"
#include "numeric/regression/spectrum.hpp"

namespace moviola {

/// What standard errors are made from.
struct WeightCovariance {
  /// RR' is the covariance of the weights for the spectrum's directions and then of the score at the means.
  arma::mat root;
  const Centring& centring;
  const Spectrum& spectrum;
};

/// For messages and parameters. Samples that a program made may have no names.
std::string input_name(const Samples& samples, arma::uword input);
std::string class_name(const Samples& samples, arma::uword label);

/// A weight per input and then the constant, as a paper would print them: the constant first, in the data's
/// own units, and the levels of a category against its first. One that the rows do not determine, such as
/// that of a copied column, has no standard error.
std::vector<NamedParameter> named_weights(const Samples& samples, const arma::vec& weights,
                                          const WeightCovariance* covariance = nullptr);

/// The same for a column of weights for each class: the log odds of each later class against the first. With
/// more than two classes a name starts with the class, as in "draw: height". `covariances` is empty, or has
/// one for each later class.
std::vector<NamedParameter> named_log_odds(const Samples& samples, const arma::mat& weights,
                                           const std::vector<WeightCovariance>& covariances = {});

}  // namespace moviola

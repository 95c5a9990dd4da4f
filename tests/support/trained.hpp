#pragma once

#include <string>

#include "models/model.hpp"

namespace moviola::test {

/// Checks and fits the model that `spec` describes.
Fit trained(const std::string& spec, const Samples& samples, std::uint64_t seed = 0);

/// Why that fails; empty if it does not.
std::string training_failure(const std::string& spec, const Samples& samples);

/// The model after saving it as text and loading it again.
FittedModelPtr reloaded(const FittedModel& model, arma::uword inputs);

/// Independent standard normal inputs, and a target of `signal(row)` plus normal noise.
Samples drawn_samples(arma::uword rows, arma::uword inputs, double noise, std::uint64_t seed,
                      const std::function<double(const arma::rowvec&)>& signal);

/// A series as a target without inputs: an ARMA process with standard normal shocks, summed `sums` times.
Samples drawn_series(arma::uword rows, const arma::vec& ar, int sums, const arma::vec& ma,
                     std::uint64_t seed);

/// The root mean squared error of `model` on `samples`.
double prediction_error(const FittedModel& model, const Samples& samples);

}  // namespace moviola::test

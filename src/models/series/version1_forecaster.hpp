#pragma once

#include "models/model.hpp"

namespace moviola::arima {

/// A model from a file of version 1. That holds too little to take in new values, so it is only ever
/// restored.
struct Version1Forecaster : FittedModel {
  static FittedModelPtr restore(const Json& saved, arma::uword inputs);

  /// A forecast for each row: the steps that follow the training rows.
  [[nodiscard]] Predictions predict(const Inputs& inputs) const override;
  [[nodiscard]] Json save() const override;

  arma::vec ar;
  arma::vec ma;
  double mean = 0;
  double sigma2 = 0;
  arma::vec next;
  arma::vec last;
};

}  // namespace moviola::arima

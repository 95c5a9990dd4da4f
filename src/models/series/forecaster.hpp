#pragma once

#include "models/model.hpp"

namespace moviola::arima {

/// Its members are the saved fields, which docs/models/arima.md describes.
struct Forecaster : FittedModel {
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

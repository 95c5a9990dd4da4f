#pragma once

#include "models/model.hpp"

namespace moviola {

/// The softmax of a linear score for each class, which is what `logistic`, `lda` and `lasso` all learn.
class SoftmaxUnit : public FittedModel {
 public:
  /// A column per class: a weight per input, then the constant.
  SoftmaxUnit(std::string type, arma::mat weights) : type_(std::move(type)), weights_(std::move(weights)) {}
  static FittedModelPtr restore(const Json& saved, arma::uword inputs);
  /// A fit that reports the log odds as named parameters.
  static Fit named_fit(std::string type, arma::mat weights, const Samples& samples);

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override;
  [[nodiscard]] Json save() const override;

 private:
  std::string type_;
  arma::mat weights_;
};

}  // namespace moviola

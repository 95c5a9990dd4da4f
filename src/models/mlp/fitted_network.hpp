#pragma once

#include "models/mlp/network.hpp"
#include "models/model.hpp"

namespace moviola::mlp {

/// The words of specs and of saved models. The first of each is the default.
inline const std::initializer_list<std::pair<std::string_view, Activation>> kActivations = {
    {"relu", Activation::relu}, {"tanh", Activation::tanh}, {"logistic", Activation::logistic}};

class FittedNetwork : public FittedModel {
 public:
  explicit FittedNetwork(Network network) : network_(std::move(network)) {}
  static FittedModelPtr restore(const Json& saved, arma::uword inputs);

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override;
  [[nodiscard]] Json save() const override;

 private:
  Network network_;
};

}  // namespace moviola::mlp

#include "models/blend/shared_inputs.hpp"

#include <nlohmann/json.hpp>

#include "models/registry.hpp"

namespace moviola {
namespace {

class BlendOfSharedInputs : public FittedModel {
 public:
  BlendOfSharedInputs(const Json& saved, arma::uword inputs, arma::vec weights)
      : saved_(saved), weights_(std::move(weights)) {
    for (const Json& member : saved.at("models")) {
      if (member.at("type") == "blend") throw InputError("a blend cannot hold a blend");
      members_.push_back(restore_model(member, inputs));
    }
    if (members_.size() != weights_.n_elem) throw InputError("expected a weight for each member");
  }

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    const Predictions first = members_[0]->predict(inputs);
    Predictions sum{.value = weights_[0] * first.value, .probabilities = weights_[0] * first.probabilities};
    for (std::size_t member = 1; member < members_.size(); ++member) {
      const Predictions part = members_[member]->predict(inputs);
      if (arma::size(part.value) != arma::size(sum.value) ||
          arma::size(part.probabilities) != arma::size(sum.probabilities)) {
        throw InputError("the models of a blend predict different things");
      }
      sum.value += weights_[member] * part.value;
      sum.probabilities += weights_[member] * part.probabilities;
    }
    return sum;
  }

  [[nodiscard]] Json save() const override { return saved_; }

  [[nodiscard]] std::string command() const override {
    std::string all;
    for (const FittedModelPtr& member : members_) all += member->command();
    return all;
  }

 private:
  Json saved_;
  std::vector<FittedModelPtr> members_;
  arma::vec weights_;
};

}  // namespace

FittedModelPtr restore_blend_of_shared_inputs(const Json& saved, arma::uword inputs,
                                              const arma::vec& weights) {
  return std::make_shared<BlendOfSharedInputs>(saved, inputs, weights);
}

}  // namespace moviola

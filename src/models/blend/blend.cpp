#include "models/blend/blend.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/blend/shared_inputs.hpp"
#include "models/registry.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

class FittedBlend : public FittedModel {
 public:
  /// `classes` is 0 for numbers.
  FittedBlend(arma::vec weights, arma::uword classes) : weights_(std::move(weights)), classes_(classes) {}

  static FittedModelPtr restore(const Json& saved, arma::uword inputs) {
    const arma::vec weights = vector_from_json(saved.at("weights"));
    if (arma::any(weights < 0) || std::abs(arma::accu(weights) - 1) > 1e-9)
      throw InputError("expected weights that sum to 1");
    if (saved.contains("models")) return restore_blend_of_shared_inputs(saved, inputs, weights);
    const arma::uword classes = saved.at("classes");
    if (classes > inputs || weights.n_elem * std::max<arma::uword>(classes, 1) != inputs)
      throw InputError("expected a weight for each member");
    return std::make_shared<FittedBlend>(weights, classes);
  }

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    const arma::uword width = std::max<arma::uword>(classes_, 1);
    arma::mat sum(inputs.x.n_rows, width);
    for (arma::uword member = 0; member < weights_.n_elem; ++member) {
      sum += weights_[member] * inputs.x.cols(member * width, (member + 1) * width - 1);
    }
    return classes_ > 0 ? Predictions{.probabilities = std::move(sum)} : Predictions{.value = sum};
  }

  [[nodiscard]] Json save() const override {
    return {{"type", "blend"}, {"weights", vector_to_json(weights_)}, {"classes", classes_}};
  }

 private:
  arma::vec weights_;
  arma::uword classes_;
};

struct BlendMember {
  Node keys;
  ModelPtr model;
};

/// Reads models, and keeps their keys for the pipelines that they will get.
struct BlendMembers {
  using Product = BlendMember;
  static const std::string& family() { return models().family(); }
  static BlendMember make(const Node& keys) { return {keys, models().make(keys)}; }
};

class Blend : public Model {
 public:
  Blend(std::vector<BlendMember> members, arma::vec weights)
      : members_(std::move(members)), weights_(std::move(weights)) {}

  [[nodiscard]] Traits traits() const override {
    Traits all{.uses_features = false, .classifies_labels = true, .takes_weights = true};
    for (const auto& [keys, model] : members_) {
      const Traits one = model->traits();
      all.classifies |= one.classifies;
      all.classifies_labels &= one.classifies_labels;
      all.members.push_back(keys);
    }
    return all;
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    return {.model = std::make_shared<FittedBlend>(weights_, samples.class_count)};
  }

 private:
  std::vector<BlendMember> members_;
  arma::vec weights_;
};

ModelPtr make_blend(Parameters& parameters) {
  auto members = parameters.components(
      "models", BlendMembers(),
      "The models: all classifiers, or none. Each is prepared and trained as it would be alone.");
  arma::vec weights(parameters.reals("weights", {}, Range::between(0, 1e9),
                                     "One for each model, in any proportion. By default they are equal."));
  if (weights.empty()) weights.ones(members.size());
  parameters.require(!members.empty(), "models", "blend needs a list of 'models'");
  parameters.require(weights.n_elem == members.size(), "weights", "give one weight for each model");
  parameters.require(arma::accu(weights) > 0, "weights", "some weight must be above 0");
  const auto classifies = [](const BlendMember& member) { return member.model->traits().classifies; };
  for (const BlendMember& member : members) {
    const Traits traits = member.model->traits();
    parameters.require(
        traits.classifies || traits.classifies_labels || std::ranges::none_of(members, classifies), "models",
        "a blend cannot mix models that predict classes with models that predict numbers");
    parameters.require(traits.members.empty(), "models", "a blend cannot hold a blend; list its models here");
  }
  return std::make_shared<Blend>(std::move(members), weights / arma::accu(weights));
}

}  // namespace

ModelType blend_type() {
  return {"blend", "The weighted mean of several models' predictions or probabilities.", make_blend,
          FittedBlend::restore};
}

}  // namespace moviola

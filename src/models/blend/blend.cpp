#include "models/blend/blend.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

void add_blend_share(arma::mat& sum, double weight, const arma::mat& part) {
  if (arma::size(sum) != arma::size(part)) throw InputError("the models of a blend predict different things");
  sum += weight * part;
}

class FittedBlend : public FittedModel {
 public:
  FittedBlend(std::vector<FittedModelPtr> members, arma::vec weights)
      : members_(std::move(members)), weights_(std::move(weights)) {}

  static FittedModelPtr restore(const Json& saved, arma::uword inputs) {
    std::vector<FittedModelPtr> members;
    for (const Json& member : saved.at("models")) {
      if (member.at("type") == "blend") throw InputError("a blend cannot hold a blend");
      members.push_back(restore_model(member, inputs));
    }
    const arma::vec weights = vector_from_json(saved.at("weights"), members.size());
    if (arma::any(weights < 0) || std::abs(arma::accu(weights) - 1) > 1e-9) {
      throw InputError("expected weights that sum to 1");
    }
    return std::make_shared<FittedBlend>(std::move(members), weights);
  }

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    const Predictions first = members_[0]->predict(inputs);
    Predictions sum{.value = weights_[0] * first.value, .probabilities = weights_[0] * first.probabilities};
    for (std::size_t member = 1; member < members_.size(); ++member) {
      const Predictions part = members_[member]->predict(inputs);
      add_blend_share(sum.value, weights_[member], part.value);
      add_blend_share(sum.probabilities, weights_[member], part.probabilities);
    }
    return sum;
  }

  [[nodiscard]] Json save() const override {
    Json saved{{"type", "blend"}, {"weights", vector_to_json(weights_)}};
    for (const auto& member : members_) saved["models"].push_back(member->save());
    return saved;
  }

 private:
  std::vector<FittedModelPtr> members_;
  arma::vec weights_;
};

void add_new_columns(std::vector<Name>& columns, const std::vector<Name>& more) {
  for (const Name& name : more) {
    if (std::ranges::count(columns, name.text, &Name::text) == 0) columns.push_back(name);
  }
}

class Blend : public Model {
 public:
  Blend(std::vector<ModelPtr> members, arma::vec weights)
      : members_(std::move(members)), weights_(std::move(weights)) {}

  /// The members share one pipeline, which does what any of them asks for.
  [[nodiscard]] Traits traits() const override {
    Traits all{.uses_features = false};
    for (const auto& member : members_) {
      const Traits one = member->traits();
      all.uses_features |= one.uses_features;
      all.wants_scaled_inputs |= one.wants_scaled_inputs;
      all.classifies |= one.classifies;
      all.is_series |= one.is_series;
      if (all.target_scaling == Scaling::none) all.target_scaling = one.target_scaling;
      add_new_columns(all.columns, one.columns);
      add_new_columns(all.outcome_columns, one.outcome_columns);
    }
    return all;
  }

  void check(const TrainingShape& shape) const override {
    for (const auto& member : members_) member->check(shape);
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random random) const override {
    std::vector<FittedModelPtr> fitted;
    std::string cap_reached;
    for (const auto& member : members_) {
      const Fit fit = member->fit(samples, random.child(fitted.size()));
      fitted.push_back(fit.model);
      if (cap_reached.empty()) cap_reached = fit.cap_reached;
    }
    return {.model = std::make_shared<FittedBlend>(std::move(fitted), weights_), .cap_reached = cap_reached};
  }

 private:
  std::vector<ModelPtr> members_;
  arma::vec weights_;
};

ModelPtr make_blend(Parameters& parameters) {
  auto members = parameters.components("models", models(), "The models: all classifiers, or none.");
  arma::vec weights(parameters.reals("weights", {}, Range::between(0, 1e9),
                                     "One for each model, in any proportion. By default they are equal."));
  if (weights.empty()) weights.ones(members.size());
  parameters.require(!members.empty(), "models", "blend needs a list of 'models'");
  parameters.require(weights.n_elem == members.size(), "weights", "give one weight for each model");
  parameters.require(arma::accu(weights) > 0, "weights", "some weight must be above 0");
  for (const auto& member : members) {
    parameters.require(member->traits().classifies == members[0]->traits().classifies, "models",
                       "a blend cannot mix models that predict classes with models that predict numbers");
    parameters.require(dynamic_cast<const Blend*>(member.get()) == nullptr, "models",
                       "a blend cannot hold a blend; list its models here");
  }
  return std::make_shared<Blend>(std::move(members), weights / arma::accu(weights));
}

}  // namespace

ModelType blend_type() {
  return {"blend", "The weighted mean of several models' predictions or probabilities.", make_blend,
          FittedBlend::restore};
}

}  // namespace moviola

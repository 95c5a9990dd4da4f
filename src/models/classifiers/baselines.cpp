#include <nlohmann/json.hpp>

#include "models/classifiers/class_counts.hpp"
#include "models/classifiers/classifiers.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

class FittedFrequencies : public FittedModel {
 public:
  explicit FittedFrequencies(arma::vec shares) : shares_(std::move(shares)) {}
  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    return {.probabilities = arma::repmat(shares_.t(), inputs.x.n_rows, 1)};
  }
  [[nodiscard]] Json save() const override {
    return {{"type", "frequencies"}, {"frequencies", vector_to_json(shares_)}};
  }

 private:
  arma::vec shares_;
};

class Frequencies : public Model {
 public:
  [[nodiscard]] Traits traits() const override {
    return {.uses_features = false, .classifies = true, .takes_weights = true};
  }
  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    return {.model = std::make_shared<FittedFrequencies>(training_class_shares(samples))};
  }
};

}  // namespace

ModelType frequencies_type() {
  return {"frequencies", "Predicts each class's share of the training rows.",
          [](Parameters&) { return std::make_shared<Frequencies>(); },
          [](const Json& saved, arma::uword) {
            return std::make_shared<FittedFrequencies>(saved_class_shares(saved.at("frequencies")));
          }};
}

}  // namespace moviola

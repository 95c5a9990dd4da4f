#include "preprocess/step_types.hpp"

namespace moviola {
namespace {

/// It only tells the Encoder something.
class EncodingStep : public Step {
 public:
  explicit EncodingStep(StepTraits traits) : traits_(std::move(traits)) { traits_.is_fitted = false; }
  [[nodiscard]] StepTraits traits() const override { return traits_; }
  [[nodiscard]] StepFit fit(const StepSamples& samples) const override {
    return {.columns = samples.columns};
  }

 private:
  StepTraits traits_;
};

}  // namespace

StepType impute_step_type() {
  return {"impute", "Fills missing features from the training rows. A missing category matches no level.",
          [](Parameters& parameters) {
            return std::make_shared<EncodingStep>(
                StepTraits{.imputation = parameters.choice<Imputation>(
                               "strategy", {{"mean", Imputation::mean}, {"median", Imputation::median}},
                               "What stands in for a missing number.")});
          }};
}

StepType one_hot_step_type() {
  return {"one_hot", "An input per category. Text columns are always categories.",
          [](Parameters& parameters) {
            return std::make_shared<EncodingStep>(
                StepTraits{.categorical = parameters.names(
                               "columns", "Numeric columns that hold codes, to be encoded too.")});
          }};
}

}  // namespace moviola

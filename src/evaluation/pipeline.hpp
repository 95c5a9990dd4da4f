#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evaluation/problem.hpp"
#include "models/model.hpp"
#include "preprocess/steps.hpp"

namespace moviola {

struct FeatureSelection {
  std::optional<std::vector<Name>> names;
  std::vector<Name> exclude;
  std::optional<int> first;
  Location location;
};

/// Everything between a problem's rows and predictions, with every value settled.
struct Pipeline {
  FeatureSelection selection;
  bool repeat_minority = false;
  bool shuffle = false;
  std::vector<StepOptions>
      steps;  ///< Ends with `standardize` where the model needs scaled inputs and has none.
  Scaling target_scaling = Scaling::none;
  ModelPtr model;
  Location model_location;
  Traits traits;
  /// Equal for pipelines that hand the same samples to their models, and so can share them.
  std::string preparation_key;

  [[nodiscard]] std::optional<Imputation> imputation() const;
  /// Throws InputError for a column that is unknown or may not be used.
  [[nodiscard]] std::vector<Feature> features(const Problem& problem) const;
};

/// Reads the keys `features` to `model`.
Pipeline read_pipeline(Parameters& parameters);
Pipeline make_pipeline(const Node& mapping);

}  // namespace moviola

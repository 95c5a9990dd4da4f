#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evaluation/pipeline/resampling.hpp"
#include "evaluation/pipeline/target_scale.hpp"
#include "models/model.hpp"
#include "preprocess/encoder.hpp"
#include "preprocess/steps.hpp"

namespace moviola {

struct FeatureSelection {
  std::optional<std::vector<Name>> names;
  std::vector<Name> exclude;
  std::optional<int> first;
  Location location;
};

/// What a pipeline must know besides its own keys.
struct PipelineContext {
  bool target_is_labels = false;
  bool needs_intervals = false;  ///< A metric scores them.
};

/// Everything between a problem's rows and predictions, with every value settled.
struct Pipeline {
  FeatureSelection selection;
  Resampling resampling;
  /// Those that are fitted. It ends with `standardize` where the model needs scaled inputs and has none.
  std::vector<StepPtr> steps;
  bool standardizes_itself = false;  ///< That last step is the model's wish, and not the spec's.
  EncodingOptions encoding;
  std::vector<Name> categorical;
  Scaling target_scaling = Scaling::none;
  TargetOptions target;
  ModelPtr model;
  Location model_location;
  Traits traits;                  ///< The model's, with `classifies` settled for this target.
  std::vector<Pipeline> members;  ///< One for each of Traits::members.
  Node keys = Node();
  /// Equal for pipelines that hand the same samples to their models, and so can share them.
  std::string preparation_key;

  /// Equal for pipelines that predict the same.
  [[nodiscard]] std::string fit_key() const { return keys.canonical() + preparation_key; }
  /// Whether it, or a member, is a series model.
  [[nodiscard]] bool reads_series() const;
  /// Throws InputError for a column that is unknown or may not be used.
  [[nodiscard]] std::vector<Feature> features(const Problem& problem) const;
};

/// Declares the keys `features` to `model`.
std::vector<Declaration> pipeline_declarations();
Pipeline make_pipeline(const Node& keys, const PipelineContext& context);

/// What names the random stream of a model with these keys, whose tuned values may still be open. Columns
/// count by their number alone, so that renaming one changes no result, and what follows the fit does not
/// count at all.
std::string stream_name(const Node& keys, std::size_t features);

}  // namespace moviola

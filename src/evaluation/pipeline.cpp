#include "evaluation/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/registry.hpp"

namespace moviola {
namespace {

FeatureSelection read_selection(Parameters& parameters) {
  FeatureSelection selection;
  if (auto names = parameters.names("names", "The columns to use. A plain list under `features` means this.");
      parameters.has("names")) {
    selection.names = std::move(names);
  }
  selection.exclude = parameters.names("exclude", "Columns to leave out.");
  selection.first = parameters.optional_integer("first", Range::at_least(1), "Keep only the first so many.");
  selection.location = parameters.location("first");
  return selection;
}

std::string preparation_key(const Node& mapping, const Pipeline& pipeline) {
  const Traits& traits = pipeline.traits;
  std::string key =
      fmt::format("{}|{:d}{:d}{}{}", mapping.without("model").canonical(), traits.uses_features,
                  traits.classifies, static_cast<int>(pipeline.target_scaling), pipeline.steps.size());
  for (const Name& name : traits.columns) key += "\n" + name.text;
  for (const Name& name : traits.outcome_columns) key += "\r" + name.text;
  return key;
}

}  // namespace

std::optional<Imputation> Pipeline::imputation() const {
  const auto found =
      std::ranges::find_if(steps, [](const StepOptions& step) { return step.imputation.has_value(); });
  return found == steps.end() ? std::nullopt : found->imputation;
}

std::vector<Feature> Pipeline::features(const Problem& problem) const {
  std::vector<const Column*> columns =
      selection.names ? std::vector<const Column*>() : problem.default_features();
  for (const Name& name : selection.names.value_or(std::vector<Name>())) {
    const Column* column = &problem.input(name);
    if (std::ranges::count(columns, column) > 0) {
      throw InputError(name.location, fmt::format("the feature '{}' is listed twice", name.text));
    }
    columns.push_back(column);
  }
  for (const Name& name : selection.exclude) {
    const Column* column = problem.table().find(name.text);
    std::erase(columns, column != nullptr ? column : &problem.table().use(name));
  }
  if (selection.first) {
    if (static_cast<std::size_t>(*selection.first) > columns.size()) {
      throw InputError(selection.location, fmt::format("'first' is {}, but there are {} features",
                                                       *selection.first, columns.size()));
    }
    columns.resize(*selection.first);
  }
  std::vector<const Column*> coded;
  for (const StepOptions& step : steps) {
    for (const Name& name : step.categorical) coded.push_back(&problem.input(name));
  }
  std::vector<Feature> features;
  if (!traits.uses_features) return features;
  for (const Column* column : columns) {
    if (!column->fault.empty()) throw InputError(column->fault);
    features.push_back({column, column->kind == ColumnKind::text || std::ranges::count(coded, column) > 0});
  }
  return features;
}

Pipeline read_pipeline(Parameters& parameters) {
  Pipeline pipeline;
  pipeline.selection = parameters.group(
      "features", "A list of columns, or these keys. By default, all but the target and columns of names.",
      read_selection);
  pipeline.repeat_minority = parameters.choice<bool>(
      "resample", {{"none", false}, {"repeat_minority", true}},
      "`repeat_minority` repeats each class's training rows round(largest class / this class) times.");
  pipeline.shuffle =
      parameters.flag("shuffle", false, "Shuffle the training rows before the model sees them.");
  pipeline.steps = parameters.components("preprocess", steps(), "Steps, fitted on the training rows alone.");
  const bool may_scale = parameters.choice<bool>(
      "input_scaling", {{"auto", true}, {"none", false}},
      "`auto` standardises the inputs of a model that needs it, unless `preprocess` scales them.");
  const auto target_scaling = parameters.choice<std::optional<Scaling>>(
      "target_scaling",
      {{"auto", std::nullopt},
       {"none", Scaling::none},
       {"standardize", Scaling::standardize},
       {"minmax", Scaling::minmax}},
      "`auto` is what the model needs. Predictions are mapped back to the target's units.");
  pipeline.model = parameters.component("model", models(), "", "The model to train. Required.");
  parameters.require(pipeline.model != nullptr, "model", "the spec needs the key 'model'");
  if (!pipeline.model) return pipeline;

  pipeline.model_location = parameters.location("model");
  const Traits& traits = pipeline.traits = pipeline.model->traits();
  pipeline.target_scaling =
      traits.classifies ? Scaling::none : target_scaling.value_or(traits.target_scaling);
  const auto scales = [](const StepOptions& step) { return step.fit != nullptr; };
  if (!traits.uses_features) {
    std::erase_if(pipeline.steps, scales);
  } else if (may_scale && traits.wants_scaled_inputs && std::ranges::none_of(pipeline.steps, scales)) {
    pipeline.steps.push_back({.fit = fit_standardize});
  }
  parameters.require(!traits.is_series || !(pipeline.shuffle || pipeline.repeat_minority), "model",
                     "this model reads the rows as a series, which 'shuffle' and 'resample' would destroy");
  return pipeline;
}

Pipeline make_pipeline(const Node& mapping) {
  Node spelled_out = mapping;
  if (const Node* list = mapping.find("features");
      list != nullptr && (list->is_list() || list->is_scalar())) {
    const Location& place = list->location();
    spelled_out = mapping.with({"features", place}, Node::map({{{"names", place}, *list}}, place));
  }
  Pipeline pipeline = Parameters::read(spelled_out, "spec", read_pipeline);
  pipeline.preparation_key = preparation_key(spelled_out, pipeline);
  return pipeline;
}

}  // namespace moviola

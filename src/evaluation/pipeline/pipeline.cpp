#include "evaluation/pipeline/pipeline.hpp"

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

std::string preparation_key(const Node& keys, const Pipeline& pipeline) {
  const Traits& traits = pipeline.traits;
  std::string key = fmt::format("{}|{:d}{:d}{:d}{:d}{:d}{:d}{:d}{}{}", keys.without("model").canonical(),
                                traits.uses_features, traits.classifies, traits.is_series,
                                traits.follows_series, pipeline.members.empty(),
                                pipeline.encoding.whole_categories, pipeline.encoding.keeps_missing,
                                static_cast<int>(pipeline.target_scaling), pipeline.steps.size());
  for (const Name& name : traits.columns) key += "\n" + name.text;
  for (const Name& name : traits.outcome_columns) key += "\r" + name.text;
  return key;
}

void settle_steps(Pipeline& pipeline, const std::vector<StepPtr>& listed, bool may_scale) {
  const Traits& traits = pipeline.traits;
  bool scaled = false;
  for (const StepPtr& step : listed) {
    const StepTraits step_traits = step->traits();
    if (!pipeline.encoding.imputation) pipeline.encoding.imputation = step_traits.imputation;
    std::ranges::copy(step_traits.categorical, std::back_inserter(pipeline.categorical));
    if (step_traits.is_fitted && traits.uses_features) pipeline.steps.push_back(step);
    scaled |= step_traits.scales;
  }
  if (traits.uses_features && may_scale && traits.wants_scaled_inputs && !scaled) {
    pipeline.standardizes_itself = true;
    pipeline.steps.push_back(steps().make(Node::scalar("standardize")));
  }
  // A step computes with numbers, and with all of them.
  pipeline.encoding.whole_categories = traits.takes_categories && pipeline.steps.empty();
  pipeline.encoding.keeps_missing = traits.takes_missing && pipeline.steps.empty();
}

Pipeline read_pipeline(Parameters& parameters, const PipelineContext& context) {
  Pipeline pipeline{.selection = parameters.group("features",
                                                  "A list of columns, or these keys. By default, all but the "
                                                  "target and those that name or count the rows.",
                                                  read_selection),
                    .resampling = read_resampling(parameters)};
  const auto listed =
      parameters.components("preprocess", steps(), "Steps, fitted on the training rows alone.");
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
  const bool as_listed = parameters.choice<bool>("series_rows", {{"in_time", false}, {"as_listed", true}},
                                                 "`as_listed` replays a paper that gave a series model rows "
                                                 "in no order of time: the training rows count as "
                                                 "consecutive steps, and the test rows as the next ones.");
  pipeline.target = read_target_options(parameters);
  pipeline.model = parameters.component("model", models(), "", "The model to train. Required.");
  parameters.require(pipeline.model != nullptr, "model", "the spec needs the key 'model'");
  if (!pipeline.model) return pipeline;

  pipeline.model_location = parameters.location("model");
  Traits& traits = pipeline.traits = pipeline.model->traits();
  traits.classifies |= traits.classifies_labels && context.target_is_labels;
  // A model with members takes their forecasts in the target's own units.
  if (traits.classifies || !traits.members.empty()) {
    pipeline.target.transform = Transform::none;
  } else {
    pipeline.target_scaling = target_scaling.value_or(traits.target_scaling);
  }
  constexpr double kUsualInterval = 0.9;
  if (context.needs_intervals && !pipeline.target.interval) pipeline.target.interval = kUsualInterval;
  if (traits.classifies) pipeline.target.interval.reset();
  settle_steps(pipeline, listed, may_scale);
  parameters.require(!traits.is_series || !pipeline.resampling.rearranges(), "model",
                     "this model reads the rows as a series, which 'shuffle' and 'resample' would destroy");
  if (as_listed) traits.is_series = traits.follows_series = false;
  parameters.require(traits.takes_weights || !pipeline.resampling.has_weights(), "model",
                     "this model takes no weights; if they are to balance classes, 'resample: "
                     "repeat_minority' does that for any model");
  return pipeline;
}

}  // namespace

bool Pipeline::reads_series() const {
  return traits.is_series || std::ranges::any_of(members, &Pipeline::reads_series);
}

std::vector<Feature> Pipeline::features(const Problem& problem) const {
  std::vector<const Column*> columns =
      selection.names ? std::vector<const Column*>() : problem.default_features();
  if (resampling.row_weights) std::erase(columns, &problem.table().use(*resampling.row_weights));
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
  coded.reserve(categorical.size());
  for (const Name& name : categorical) coded.push_back(&problem.input(name));
  std::vector<Feature> features;
  if (!traits.uses_features) return features;
  for (const Column* column : columns) {
    if (!column->fault.empty()) throw InputError(column->fault);
    features.push_back({column, column->kind == ColumnKind::text || std::ranges::count(coded, column) > 0});
    const auto is_lag_of_target = [&](const Lag& lag) {
      return lag.column == column->name && lag.source == problem.target().name;
    };
    if (std::ranges::any_of(problem.timeline().lags, is_lag_of_target))
      features.back().transform = target.transform;
  }
  return features;
}

std::vector<Declaration> pipeline_declarations() {
  return Parameters::describe([](Parameters& parameters) { return read_pipeline(parameters, {}); });
}

Pipeline make_pipeline(const Node& keys, const PipelineContext& context) {
  Node spelled_out = keys;
  if (const Node* list = keys.find("features"); list != nullptr && (list->is_list() || list->is_scalar())) {
    const Location& place = list->location();
    spelled_out = keys.with({"features", place}, Node::map({{{"names", place}, *list}}, place));
  }
  Pipeline pipeline = Parameters::read(
      spelled_out, "spec", [&](Parameters& parameters) { return read_pipeline(parameters, context); });
  pipeline.keys = keys;
  for (const Node& member : pipeline.traits.members) {
    pipeline.members.push_back(make_pipeline(keys.with({"model", member.location()}, member),
                                             {pipeline.traits.classifies, context.needs_intervals}));
  }
  pipeline.preparation_key = preparation_key(spelled_out, pipeline);
  return pipeline;
}

std::string stream_name(const Node& keys, std::size_t features) {
  Node fitted = keys;
  for (const char* key : {"features", "clip", "threshold", "prediction_interval"}) {
    if (fitted.find(key) != nullptr) fitted = fitted.without(key);
  }
  return fmt::format("{}{}", fitted.canonical(Node::Numbers::by_value), features);
}

}  // namespace moviola

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "run/output/analyses/analysis.hpp"

namespace moviola {
namespace {

std::string keys_in_words(const Node& mapping);

std::string value_in_words(const Node& value) {
  if (const Node* tuned = value.find("tune")) return "tuned over " + tuned->flow();
  const Node* type = value.find("type");
  if (type == nullptr) return value.flow();
  const std::string options = keys_in_words(value.without("type"));
  return options.empty() ? type->flow() : fmt::format("{} ({})", type->flow(), options);
}

std::string keys_in_words(const Node& mapping) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : mapping.entries()) parts.push_back(key.text + " " + value_in_words(value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string list_in_words(const Node& list) {
  if (!list.is_list()) return value_in_words(list);
  std::vector<std::string> parts;
  for (const Node& item : list.items()) parts.push_back(value_in_words(item));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string phrases_in_words(std::vector<std::string> phrases) {
  std::erase(phrases, "");
  return fmt::format("{}", fmt::join(phrases, ", "));
}

bool uses_features(const Pipeline& pipeline) {
  return pipeline.traits.uses_features || std::ranges::any_of(pipeline.members, uses_features);
}

CellSettings settings_of(const Plan& plan, std::size_t cell) {
  const CellSpec keys = plan.spec.cell(cell);
  const Learner learner = plan.learner(cell);
  const Pipeline pipeline = learner.samples().front();
  Node model = *keys.pipeline.find("model");
  CellSettings settings{.model = model.find("type") != nullptr ? model.find("type")->flow()
                                                               : value_in_words(model)};
  if (const Node* members = model.find("models"); members != nullptr && !pipeline.members.empty()) {
    settings.model += " of " + list_in_words(*members);
    model = model.without("models");
  }
  std::vector<std::string> options;
  if (model.find("type") != nullptr) options.push_back(keys_in_words(model.without("type")));
  Node before_fit = keys.pipeline.without("model").without("preprocess").without("features");
  for (const char* after_fit : {"clip", "threshold", "prediction_interval"}) {
    const Node* value = keys.pipeline.find(after_fit);
    if (value == nullptr) continue;
    options.push_back(fmt::format("{} {}", after_fit, value_in_words(*value)));
    before_fit = before_fit.without(after_fit);
  }
  settings.options = phrases_in_words(std::move(options));

  std::vector<std::string> steps;
  const Node* listed = keys.pipeline.find("preprocess");
  if (listed != nullptr && !listed->is_null() && uses_features(pipeline))
    steps.push_back(list_in_words(*listed));
  if (pipeline.standardizes_itself) steps.emplace_back("standardize");
  steps.push_back(keys_in_words(before_fit));
  settings.preprocessing = phrases_in_words(std::move(steps));

  const TuningOptions& tuning = learner.tuning;
  if (learner.keys.empty()) return settings;
  settings.tuning =
      tuning.figure
          ? "the model's " + tuning.figure->text
          : fmt::format("{}-fold cross-validation{} on {}{}", tuning.folds,
                        plan.design(cell).runs_in_time(learner.reads_series) ? " forward in time" : "",
                        tuning.metric->name,
                        tuning.one_standard_error ? ", with the one-standard-error rule" : "");
  return settings;
}

}  // namespace

void add_descriptions(const Plan& plan, Results& results) {
  for (const auto& [cell, detail] : results.details) results.settings[cell] = settings_of(plan, cell);
  for (const Design& design : plan.designs) {
    for (const Exhibit& exhibit : design.problem->dataset().exhibits) {
      if (std::ranges::count(results.tables, exhibit.title, &ResultTable::title) > 0) continue;
      results.tables.push_back({exhibit.title, exhibit.caption, exhibit.headings, exhibit.rows});
    }
  }
}

}  // namespace moviola

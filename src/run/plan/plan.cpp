#include "run/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "run/checks/checks.hpp"
#include "run/plan/designs.hpp"

namespace moviola {
namespace {

/// Walks the grid once, and collects what can be settled only when every cell has been seen.
class Planner {
 public:
  Planner(Plan& plan, const PlanOptions& options)
      : plan_(plan), options_(options), settings_(plan, options) {}

  void add_cell(std::size_t index) {
    const std::size_t axes = plan_.outline.axes.size();
    const CellSpec cell =
        plan_.spec.cell(index, std::span(plan_.outline.choices).subspan(index * axes, axes));
    const Learner learner = cell.read_learner();
    const std::vector<Pipeline> samples = learner.samples();
    const std::uint32_t setting = settings_.add(cell, index);
    plan_.outline.cells.push_back({.design = setting});
    PlannedCell& planned = plan_.cells.emplace_back();
    planned.key =
        digest_of(cell.pipeline.canonical() + (learner.keys.empty() ? "" : cell.tuning.canonical()));
    for (const Pipeline& pipeline : samples) {
      note_fingerprint(pipeline, planned);
      const auto [found, added] =
          preparations_.try_emplace(fmt::to_string(setting) + pipeline.preparation_key);
      Preparing& preparing = found->second;
      if (added) preparing = {settings_.admit(setting, pipeline), index};
      if (preparing.first_cell != index)
        planned.folds_recur = plan_.cells[preparing.first_cell].folds_recur = true;
      planned.features = std::max(planned.features, preparing.inputs.features);
      planned.width = std::max(planned.width, preparing.inputs.width);
      settings_.check_size(setting, pipeline, preparing.inputs.width);
      note_figures(pipeline);
      if (pipeline.traits.is_series) settings_.admit_series(setting);
    }
    note_tuning(index, learner);
  }

  void finish() {
    const std::vector<Digest> digests = settings_.finish();
    choose_metrics();
    check_stages();
    std::size_t repeats = 0;
    std::size_t test_rows = 0;
    for (std::size_t index = 0; index < plan_.cells.size(); ++index) {
      CellResult& cell = plan_.outline.cells[index];
      const Design& setting = plan_.designs[cell.design];
      cell.first_run = std::exchange(plan_.run_count, plan_.run_count + setting.runs());
      cell.first_repeat = std::exchange(repeats, repeats + setting.repeats);
      test_rows += setting.problem->table().row_count();
      plan_.cells[index].key = digest_of(digests[cell.design], plan_.cells[index].key);
    }
    for (const std::size_t index : tuned_by_primary_) {
      plan_.cells[index].key =
          digest_of(plan_.cells[index].key, digest_of(plan_.metrics.front()->measure.name));
    }
    if (plan_.run_count > kMaxRuns) {
      throw InputError(plan_.spec.document().location(),
                       fmt::format("{} runs are past the limit of {} runs", plan_.run_count, kMaxRuns));
    }
    constexpr std::size_t kMostDetailedCells = 32;
    constexpr std::size_t kMostDetailedRows = 2'000'000;
    plan_.keeps_every_detail = plan_.cells.size() == 1 ||
                               (plan_.cells.size() <= kMostDetailedCells && test_rows <= kMostDetailedRows);
  }

 private:
  struct Preparing {
    InputCount inputs;
    std::size_t first_cell = 0;
  };

  static void add_once(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }

  void note_fingerprint(const Pipeline& pipeline, PlannedCell& cell) {
    if (!pipeline.traits.command.empty() && !options_.allow_commands) {
      throw InputError(
          pipeline.model_location,
          fmt::format("this model runs another program: {}; if you trust it, add --allow-commands",
                      pipeline.traits.command));
    }
    for (const auto& [fact, value] : pipeline.model->fingerprint()) {
      cell.key = digest_of(cell.key, digest_of(fmt::format("{}\n{}", fact, value)));
      plan_.fingerprints[fact] = value;
    }
  }

  void note_figures(const Pipeline& pipeline) {
    plan_.has_classifier |= pipeline.traits.classifies;
    all_classify_ &= pipeline.traits.classifies;
    for (const std::string& figure : pipeline.traits.figures) add_once(figures_, figure);
    plan_.vectors.insert(pipeline.traits.vectors.begin(), pipeline.traits.vectors.end());
    if (std::ranges::any_of(pipeline.steps, &StepOptions::finds_components)) add_once(figures_, "components");
  }

  void note_tuning(std::size_t index, const Learner& learner) {
    for (const TunedKey& key : learner.keys) {
      add_once(tuned_keys_, key.key);
      if (!key.is_numeric) add_once(plan_.tuned_text, key.key);
    }
    if (learner.keys.empty()) return;
    if (learner.tuning.metric == nullptr) tuned_by_primary_.push_back(index);
    for (const TuningStage& stage : learner.tuning.stages) {
      for (const Name& name : stage.keys) staged_.try_emplace(name.text, name.location);
      for (const auto& held : stage.hold) staged_.try_emplace(held.key.text, held.key.location);
    }
  }

  void check_stages() const {
    for (const auto& [name, location] : staged_) {
      const auto answers = [&name = name](const std::string& key) { return TunedKey{key}.answers_to(name); };
      if (std::ranges::none_of(tuned_keys_, answers)) {
        throw InputError(location, unknown_name("tuned key", name, tuned_keys_));
      }
    }
  }

  [[nodiscard]] std::vector<Name> default_metrics() const {
    if (all_classify_) return {{"accuracy"}, {"log_loss"}};
    if (plan_.designs.front().problem->target().is_text) return {{"accuracy"}};
    return {{"rmse"}, {"mae"}, {"r2"}};
  }

  void choose_metrics() {
    const std::vector<Name>& stated = plan_.spec.options().metrics;
    for (const Name& name : stated.empty() ? default_metrics() : stated) {
      const Metric& metric = find_metric(name);
      if (std::ranges::count(plan_.metrics, &metric) > 0) {
        throw InputError(name.location, fmt::format("the metric '{}' is listed twice", name.text));
      }
      for (const Design& setting : plan_.designs) {
        const Target& target = setting.problem->target();
        if (target.is_ordered || (metric.uses != Metric::Uses::value && name.text != "rps")) continue;
        throw InputError(name.location, fmt::format("{} needs the labels of '{}' in order; list them under "
                                                    "'dataset.classes'",
                                                    name.text, target.name));
      }
      plan_.metrics.push_back(&metric);
      plan_.outline.measures.push_back(metric.measure);
    }
    for (const std::string& figure : figures_) plan_.outline.measures.push_back({figure});
    for (const std::string& key : tuned_keys_) {
      if (std::ranges::count(plan_.tuned_text, key) == 0) plan_.outline.measures.push_back({key});
    }
    for (DesignSummary& design : plan_.outline.designs) design.baseline = plan_.metrics.front()->baseline();
  }

  Plan& plan_;
  const PlanOptions& options_;
  DesignsBuilder settings_;
  std::unordered_map<std::string, Preparing> preparations_;
  bool all_classify_ = true;
  std::vector<std::string> figures_;
  std::vector<std::string> tuned_keys_;
  std::vector<std::size_t> tuned_by_primary_;
  std::map<std::string, Location> staged_;
};

}  // namespace

Plan::Plan(Spec source, const PlanOptions& options) : spec(std::move(source)) {
  outline.name = spec.options().name.text;
  outline.title = spec.options().title;
  outline.axes = spec.grid().axes();
  outline.choices.resize(spec.grid().size() * outline.axes.size());
  Planner planner(*this, options);
  for (std::size_t index = 0; index < spec.grid().size(); ++index) planner.add_cell(index);
  planner.finish();
  for (const Expectation& expectation : spec.options().expectations) {
    const CheckTarget target = find_check_target(expectation, *this);
    if (target.reads_predictions) cells_in_detail.insert(target.cells.begin(), target.cells.end());
  }
  if (const auto& best = spec.options().save_best) find_measure(*best, outline, true);
}

Trial Plan::trial(std::size_t cell) const {
  const CellSpec keys = spec.cell(cell);
  Learner learner = keys.read_learner();
  learner.width = cells[cell].width;
  if (learner.tuning.metric == nullptr) learner.tuning.metric = metrics.front();
  // Columns count by their number alone, so that renaming one changes no result.
  const std::string identity = fmt::format(
      "{}{}", keys.pipeline.without("features").canonical(Node::Numbers::by_value), cells[cell].features);
  return {design(cell), std::move(learner), identity, cells[cell].folds_recur};
}

bool Plan::needs_detail(std::size_t cell, std::size_t run) const {
  return spec.options().write_predictions ||
         (run < design(cell).folds() && (keeps_every_detail || cells_in_detail.contains(cell)));
}

Digest Plan::digest() const {
  Digest all{run_count, 0};
  for (const PlannedCell& cell : cells) all = digest_of(all, cell.key);
  return all;
}

}  // namespace moviola

#include "evaluation/tuning/tuning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/limits.hpp"

namespace moviola {
namespace {

constexpr double kFailedLoss = std::numeric_limits<double>::infinity();

/// A stage as it applies to one learner.
struct ActiveStage {
  std::vector<std::size_t> keys;
  std::vector<std::size_t> levels;
  std::vector<std::pair<std::size_t, Node>> held;
  Search search;

  [[nodiscard]] std::vector<Node> holding(std::vector<Node> values) const {
    for (const auto& [key, value] : held) values[key] = value;
    return values;
  }
};

/// Stages that name none of the learner's keys are skipped, and keys that no stage names make a last one.
std::vector<ActiveStage> active_stages(const Learner& learner) {
  std::vector<ActiveStage> stages;
  std::vector<bool> staged(learner.keys.size());
  const auto add = [&](const TuningStage& stage, const auto& includes) {
    ActiveStage active{.search = stage.search.run ? stage.search : learner.tuning.search};
    for (std::size_t key = 0; key < learner.keys.size(); ++key) {
      if (includes(key)) {
        active.keys.push_back(key);
        active.levels.push_back(learner.keys[key].levels);
        staged[key] = true;
        continue;
      }
      for (const auto& [name, value] : stage.hold) {
        if (learner.keys[key].answers_to(name.text)) active.held.emplace_back(key, value);
      }
    }
    if (!active.keys.empty()) stages.push_back(std::move(active));
  };
  for (const TuningStage& stage : learner.tuning.stages) {
    add(stage, [&](std::size_t key) {
      return std::ranges::any_of(stage.keys,
                                 [&](const Name& name) { return learner.keys[key].answers_to(name.text); });
    });
  }
  add({}, [&](std::size_t key) { return !staged[key]; });
  return stages;
}

/// Until its stage comes, a key takes the middle of its values.
std::vector<Node> middle_values(const Learner& learner) {
  std::vector<Node> values;
  values.reserve(learner.keys.size());
  for (const TunedKey& key : learner.keys) values.push_back(key.value(0.5));
  return values;
}

/// Scores candidates on the same inner folds and the same random streams.
class InnerValidation {
 public:
  struct Result {
    double loss = kFailedLoss;
    std::string cap_reached;
  };

  InnerValidation(const Learner& learner, const Problem& problem, Partition partition, Random fold_stream,
                  Random model_stream)
      : learner_(learner),
        problem_(problem),
        partition_(std::move(partition)),
        fold_stream_(fold_stream),
        model_stream_(model_stream) {}

  [[nodiscard]] double sign() const {
    return learner_.tuning.metric->measure.better == Better::higher ? -1 : 1;
  }
  [[nodiscard]] const std::string& last_failure() const { return last_failure_; }

  const Result& operator()(const std::vector<Node>& values) {
    const auto [found, added] = results_.try_emplace(Node::list(values).canonical());
    if (!added) return found->second;
    try {
      found->second = validate(learner_.pipeline(values));
    } catch (const FitError& error) {
      last_failure_ = error.what();
    } catch (const InputError& error) {  // Values that are each valid may not be so together.
      last_failure_ = error.what();
    }
    return found->second;
  }

 private:
  [[nodiscard]] Result validate(const Pipeline& pipeline) const {
    Result result;
    Tally pooled;
    for (std::size_t index = 0; index < partition_.test_sizes.size(); ++index) {
      const auto fold = shared_fold(
          problem_, pipeline, learner_.width, fmt::to_string(index), [&] { return partition_.fold(index); },
          fold_stream_.child(index), memo_);
      const Fit fit = train(pipeline, *fold, model_stream_.child(index));
      if (!fit.cap_reached.empty()) result.cap_reached = "while tuning, " + fit.cap_reached;
      pooled += score(fold->preparation.forecast(fit.model->predict(fold->test), problem_.target()), problem_,
                      fold->test_rows);
    }
    const Metric& metric = *learner_.tuning.metric;
    result.loss = sign() * metric.compute(pooled);
    if (std::isnan(result.loss)) {
      throw FitError(fmt::format("{} is undefined: {}", metric.measure.name, metric.why_undefined(pooled)));
    }
    return result;
  }

  const Learner& learner_;
  const Problem& problem_;
  Partition partition_;
  Random fold_stream_;
  Random model_stream_;
  Memo memo_{256 * kMiB};
  std::map<std::string, Result> results_;
  std::string last_failure_;
};

TuningStage read_stage(Parameters& parameters) {
  TuningStage stage{.keys = parameters.names("keys", "The tuned keys to choose now, by their last parts.")};
  parameters.require(!stage.keys.empty(), "keys", "a stage needs 'keys'");
  if (const auto hold =
          parameters.node("hold", "`{key: value}`: other tuned keys, fixed during this stage.")) {
    parameters.require(hold->is_map(), "hold", "'hold' must be {key: value}");
    stage.hold = hold->entries();
  }
  stage.search = parameters.component("search", searches(), "", "This stage's search, if it differs.");
  return stage;
}

}  // namespace

TuningOptions read_tuning(Parameters& parameters) {
  TuningOptions options{.folds = parameters.integer("folds", 3, Range::at_least(2), "Inner folds.")};
  if (const auto name =
          parameters.optional_name("metric", "What to optimise. By default, the first metric.")) {
    options.metric = &find_metric(*name);
  }
  options.search = parameters.component("search", searches(), "grid", "How candidates are proposed.");
  options.stages =
      parameters.groups("stages", "Keys to choose in turn. The rest make a last stage.", read_stage);
  return options;
}

std::vector<Pipeline> Learner::samples() const {
  const std::vector<Node> middle = middle_values(*this);
  std::vector<Pipeline> pipelines{pipeline(middle)};
  if (keys.empty()) return pipelines;
  for (const ActiveStage& stage : active_stages(*this)) {
    if (stage.search.candidates(stage.levels) > kMaxTuningCandidates) {
      throw InputError(keys[stage.keys.front()].location,
                       fmt::format("this search is past the limit of {} candidates", kMaxTuningCandidates));
    }
    for (const std::size_t key : stage.keys) {
      // An uneven point inside a range shows up a parameter that takes only whole numbers.
      Point coordinates = keys[key].levels == 0 ? Point{0, 0.381966, 1} : Point();
      for (std::size_t level = 0; level < keys[key].levels; ++level) {
        coordinates.push_back((level + 0.5) / keys[key].levels);
      }
      for (const double coordinate : coordinates) {
        std::vector<Node> values = stage.holding(middle);
        values[key] = keys[key].value(coordinate);
        pipelines.push_back(pipeline(values));
      }
    }
  }
  return pipelines;
}

Tuned tune(const Learner& learner, const Problem& problem, const Split& outer, const Rows& rows,
           Random fold_stream, Random model_stream) {
  InnerValidation validation(
      learner, problem,
      outer.inner(learner.tuning.folds)->partition(problem, rows, fold_stream.child("split")), fold_stream,
      model_stream);
  Tuned tuned{.values = middle_values(learner)};
  for (const ActiveStage& stage : active_stages(learner)) {
    std::vector<std::string> names;
    for (const std::size_t key : stage.keys) names.push_back(learner.keys[key].key);
    Curve curve{fmt::format("tuning: {}", fmt::join(names, ", "))};
    std::vector<Node> candidate = stage.holding(tuned.values);
    double best = kFailedLoss;
    const auto loss = [&](const Point& point) {
      for (std::size_t axis = 0; axis < point.size(); ++axis) {
        candidate[stage.keys[axis]] = learner.keys[stage.keys[axis]].value(point[axis]);
      }
      const auto& result = validation(candidate);
      if (result.loss < best) {
        best = result.loss;
        tuned.cap_reached = result.cap_reached;
        for (const std::size_t key : stage.keys) tuned.values[key] = candidate[key];
      }
      return result.loss;
    };
    const auto step_done = [&] {
      curve.values.push_back(best < kFailedLoss ? validation.sign() * best : kUndefined);
    };
    stage.search.run({stage.levels, loss, step_done}, model_stream.child(curve.name));
    if (best == kFailedLoss)
      throw FitError("every tuning candidate failed; the last: " + validation.last_failure());
    tuned.curves.push_back(std::move(curve));
  }
  tuned.pipeline = learner.pipeline(tuned.values);
  return tuned;
}

}  // namespace moviola

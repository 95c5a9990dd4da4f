#include "evaluation/pipeline/fitting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/limits.hpp"
#include "evaluation/shortcuts/shortcut.hpp"

namespace moviola {
namespace {

constexpr std::uint64_t kHeldOut = ~std::uint64_t{0};  // In a path, where no fold has this number.

Fit train(const FoldTask& task, const Pipeline& pipeline, const Samples& samples, Random model_root) {
  stop_if_requested(task.design.stop);
  pipeline.model->check({samples.x.n_rows, samples.x.n_cols, samples.class_count});
  Fit fit = pipeline.model->fit(
      samples, task.stream(pipeline.traits.shares_stream ? model_stream(task.design, "") : model_root));
  if (!fit.model) throw FitError("the model's fit holds no fitted model");
  for (const std::string& figure : pipeline.traits.figures) {
    const auto reported = fit.figures.find(figure);
    if (reported != fit.figures.end() && reported->second.size() != 1)
      throw FitError("the figure '" + figure + "' is not one number");
  }
  return fit;
}

FoldFit fold_fit(const FoldTask& task, const Pipeline& pipeline, const PreparedFold& fold, Fit& fit) {
  FoldFit result{.predictor = {.preparation = fold.preparation,
                               .model = fit.model,
                               .is_series = pipeline.traits.is_series,
                               .follows_series = pipeline.traits.follows_series,
                               .last_step = fold.last_step},
                 .test_rows = fold.test_rows,
                 .figures = std::move(fit.figures),
                 .cap_reached = std::move(fit.cap_reached)};
  result.figures.insert(fold.preparation->figures.begin(), fold.preparation->figures.end());
  if (task.wants_parameters && fit.parameters) result.parameters = fit.parameters();
  return result;
}

Forecast forecast_training_steps(const Problem& problem, const PreparedFold& fold, const Fit& fit) {
  const arma::vec all = fit.one_step_forecasts ? fit.one_step_forecasts() : arma::vec();
  if (all.n_elem != fold.train.y.n_elem)
    throw FitError("this series model cannot forecast its own training rows");
  arma::vec values(fold.test_rows->size());
  std::ranges::transform(*fold.test_rows, values.begin(), [&](std::uint32_t row) {
    return all(all.n_elem - 1 - (fold.last_step - problem.timeline().step(row)));
  });
  return fold.preparation->scale.forecast({.value = values}, values.n_elem, false);
}

struct HeldOut {
  Rows rows;
  std::vector<Forecast> forecasts;  ///< For each pipeline.
};

using Fitter = std::function<FoldFit(const FoldTask& task, std::size_t pipeline)>;

/// Forecasts of training rows, each by fits that did not see the row.
HeldOut held_out_forecasts(const FoldTask& task, int folds, bool for_series, std::size_t pipelines,
                           const Fitter& fit) {
  const Rows train = task.rows().train;
  const RowIdentity identity = task.design.identity(train, for_series);
  folds = std::max(2, std::min<int>(folds, std::ranges::max(units_of(identity, train.size())) + 1));
  const Partition partition =
      task.design.inner(train, folds, for_series, task.fold_stream().child("held out"));
  const std::size_t count =
      std::accumulate(partition.test_sizes.begin(), partition.test_sizes.end(), std::size_t{0});
  HeldOut held_out{.forecasts = std::vector<Forecast>(pipelines)};
  for (std::size_t index = 0; index < partition.test_sizes.size(); ++index) {
    const Memo of_this_fold(64 * kMiB);
    FoldTask inner{task.design,
                   task.path,
                   [&] { return partition.fold(index); },
                   {.looks_forward = !identity.time.empty(), .renews = true},
                   of_this_fold,
                   "",
                   task.forecasts,
                   task.width};
    inner.path.insert(inner.path.end(),
                      {kHeldOut, static_cast<std::uint64_t>(folds), identity.time.size(), index});
    const std::size_t first = held_out.rows.size();
    std::ranges::copy(partition.fold(index).test, std::back_inserter(held_out.rows));
    const arma::uvec positions = arma::regspace<arma::uvec>(first, held_out.rows.size() - 1);
    for (std::size_t at = 0; at < pipelines; ++at)
      held_out.forecasts[at].place(fit(inner, at).forecast, positions, count);
  }
  return held_out;
}

/// A member draws as it would as a cell of its own.
Random member_stream(const Design& design, const Pipeline& member) {
  return model_stream(design, stream_name(member.keys, member.features(*design.problem).size()));
}

FoldFit fit_with_members(const FoldTask& task, const Pipeline& pipeline, const PreparedFold& fold,
                         Random model_root) {
  const Problem& problem = *task.design.problem;
  const std::vector<Pipeline>& members = pipeline.members;
  const auto fit_member = [&](const FoldTask& on, std::size_t at) {
    return fit_shared_fold(on, members[at], member_stream(task.design, members[at]));
  };

  Samples samples{
      .class_count = fold.train.class_count, .target = fold.train.target, .stop = task.design.stop};
  for (const Pipeline& member : members) {
    const std::string name = component_type(*member.keys.find("model"), "model", "").text;
    if (samples.class_count == 0) samples.columns.push_back({name});
    for (const std::string& label : samples.target.levels)
      samples.columns.push_back({.name = fmt::format("{}={}", name, label), .category = name});
  }
  samples.x.set_size(0, samples.columns.size());
  if (pipeline.traits.member_folds > 0) {
    const HeldOut held_out = held_out_forecasts(task, pipeline.traits.member_folds, pipeline.reads_series(),
                                                members.size(), fit_member);
    samples.x = member_inputs(held_out.forecasts);
    samples.y = fold.preparation->scale.for_model(problem.truth_of(held_out.rows));
    samples.weights = pipeline.resampling.weights(problem, held_out.rows);
    samples.identity = task.design.identity(held_out.rows, pipeline.reads_series());
  }
  Fit fit = train(task, pipeline, samples, model_root);
  FoldFit result = fold_fit(task, pipeline, fold, fit);

  std::vector<Forecast> forecasts;
  std::vector<std::vector<ProbedForecast>> probes;
  for (std::size_t at = 0; at < members.size(); ++at) {
    FoldFit member = fit_member(task, at);
    if (result.cap_reached.empty()) result.cap_reached = member.cap_reached;
    forecasts.push_back(std::move(member.forecast));
    probes.push_back(std::move(member.probes));
    result.predictor.members.push_back(std::move(member.predictor));
  }
  if (!fold.test_rows->empty())
    result.forecast = result.predictor.forecast(Inputs{.x = member_inputs(forecasts)});
  if (task.wants_probes) result.probes = combine_probes(result.predictor, probes);
  return result;
}

std::shared_ptr<const PreparedFold> prepared_fold(const FoldTask& task, const Pipeline& pipeline) {
  const std::size_t bytes = prepared_fold_bytes(*task.design.problem, task.width);
  return task.folds.get<PreparedFold>(task.name + pipeline.preparation_key, bytes, [&] {
    return prepare_fold(task.design, pipeline, task.rows(), task.foresight, task.fold_stream(), task.folds);
  });
}

FoldFit test_fit(const FoldTask& task, const Pipeline& pipeline,
                 const std::shared_ptr<const PreparedFold>& prepared, Fit& fit) {
  const Problem& problem = *task.design.problem;
  const PreparedFold& fold = *prepared;
  FoldFit result = fold_fit(task, pipeline, fold, fit);
  if (fold.test) result.of_test_rows = {prepared, &fold.test->memo};
  if (fold.test_rows->empty()) return result;
  const Outlook outlook{problem.table(), problem.timeline(), problem.truth(), *fold.test_rows, fold.origins};
  if (pipeline.traits.is_series && fold.origins.empty()) {
    result.forecast = forecast_training_steps(problem, fold, fit);
  } else {
    result.forecast = fold.test ? result.predictor.forecast(*fold.test) : result.predictor.forecast(outlook);
  }
  if (task.wants_probes)
    result.probes = probe_features(task.design, result.predictor, outlook, result.forecast,
                                   task.fold_stream().child("probes"));
  return result;
}

}  // namespace

Random FoldTask::stream(Random root) const {
  for (const std::uint64_t part : path) root = root.child(part);
  return root;
}

Random model_stream(const Design& design, const std::string& name) {
  return Random(design.seed).child("model").child(name);
}

FoldFit fit_fold(const FoldTask& task, const Pipeline& pipeline, Random model_root) {
  if (std::optional<ShortcutFit> quick = fit_by_shortcut(task, pipeline)) {
    if (task.wants_parameters && pipeline.traits.reports_parameters && !quick->fit.parameters) {
      quick->fit.parameters = [&] {
        const auto fold = prepared_fold(task, pipeline);
        return train(task, pipeline, fold->train, model_root).parameters();
      };
    }
    return test_fit(task, pipeline, quick->fold, quick->fit);
  }
  const auto fold = prepared_fold(task, pipeline);
  if (!pipeline.members.empty()) return fit_with_members(task, pipeline, *fold, model_root);
  Fit fit = train(task, pipeline, fold->train, model_root);
  return test_fit(task, pipeline, fold, fit);
}

FoldFit fit_shared_fold(const FoldTask& task, const Pipeline& pipeline, Random model_root) {
  if (task.keeps_models) return fit_fold(task, pipeline, model_root);
  const Problem& problem = *task.design.problem;
  const std::size_t outputs = 3 + (pipeline.traits.classifies ? problem.target().class_values.size() : 0);
  const std::size_t tested =
      task.family.partition ? task.family.partition().test_sizes[task.family.index] : task.rows().test.size();
  const std::size_t bytes =
      sizeof(FoldFit) + sizeof(double) * tested * outputs * (task.wants_probes ? 2 + task.width : 1);
  const std::string key = fmt::format("{} {:d}{:d}{}", fmt::join(task.path, " "), task.wants_parameters,
                                      task.wants_probes, pipeline.fit_key());
  return *task.forecasts.get<FoldFit>(key, bytes, [&] {
    FoldFit fit = fit_fold(task, pipeline, model_root);
    fit.predictor.model.reset();
    fit.of_test_rows.reset();
    return fit;
  });
}

void add_intervals(const FoldTask& task, const Pipeline& pipeline, Random model_root, FoldFit& fit) {
  if (!pipeline.target.interval || (pipeline.traits.follows_series && task.foresight.looks_forward)) return;
  // Cross-conformal prediction (Vovk 2015): the margin is a quantile of the misses on held-out training rows.
  constexpr int kFolds = 5;
  const HeldOut held_out =
      held_out_forecasts(task, kFolds, pipeline.reads_series(), 1,
                         [&](const FoldTask& on, std::size_t) { return fit_fold(on, pipeline, model_root); });
  const TargetScale& scale = fit.predictor.preparation->scale;
  arma::vec misses = scale.misses(task.design.problem->truth_of(held_out.rows), held_out.forecasts.front());
  const double level = *pipeline.target.interval;
  if (task.design.runs_in_time(pipeline.reads_series())) {
    // The earliest forecasts come from a sixth of the rows, and miss by far more than the whole fit will.
    const auto enough = static_cast<arma::uword>(std::lround(2 / (1 - level)));
    misses = misses.tail(std::min(misses.n_elem, std::max(misses.n_elem / 2, enough))).eval();
  }
  misses = arma::sort(misses);
  const auto rank = static_cast<arma::uword>(std::ceil((misses.n_elem + 1) * level - 1e-9));
  if (rank > misses.n_elem) {
    throw FitError(
        fmt::format("a prediction interval of {:g}% needs {:.0f} training rows to hold out, and there are {}",
                    100 * level, std::ceil(level / (1 - level) - 1e-9), misses.n_elem));
  }
  fit.predictor.margin = misses[std::max<arma::uword>(rank, 1) - 1];
  if (!fit.test_rows->empty()) scale.add_interval(fit.forecast, *fit.predictor.margin);
}

}  // namespace moviola

#include "evaluation/trial.hpp"

#include <fmt/format.h>

namespace moviola {
namespace {

std::vector<double> to_list(const arma::mat& values) { return {values.begin(), values.end()}; }

CellDetail describe_fold(const Problem& problem, const PreparedFold& fold, const Forecast& forecast) {
  CellDetail detail{.prediction = to_list(forecast.value),
                    .label = to_list(forecast.label),
                    .sd = to_list(forecast.sd),
                    .probabilities = to_list(forecast.probabilities.t())};
  const std::size_t own_rows = problem.table().row_count() - problem.dataset().test_file_rows;
  for (const auto row : fold.test_rows) {
    detail.rows.push_back(1 + (row < own_rows ? row : row - own_rows));
    detail.truth.push_back(problem.truth()[row]);
  }
  for (const AffineStep& step : fold.preparation.steps) {
    if (!step.rotation.empty())
      detail.curves.push_back({"pca: cumulative variance", step.cumulative_variance});
  }
  return detail;
}

}  // namespace

Partition Design::partition(std::size_t repeat) const {
  return split->partition(*problem, problem->rows(), Random(seed).child("split").child(repeat));
}

Trial::Trial(const Design& setting, Learner learner, const std::string& identity, bool folds_recur)
    : setting_(setting),
      learner_(std::move(learner)),
      model_stream_(Random(setting.seed).child("model").child(identity)),
      folds_recur_(folds_recur) {
  if (learner_.keys.empty()) settled_ = learner_.pipeline({});
}

const Partition& Trial::partition(std::size_t repeat) {
  if (repeat == 0 || !setting_.split->is_random()) return setting_.first_partition;
  if (repeat != partition_repeat_) partition_ = setting_.partition(repeat);
  partition_repeat_ = repeat;
  return partition_;
}

RunRecord Trial::run(std::uint32_t run, bool with_detail) {
  stop_if_requested(setting_.stop);
  RunRecord record{.run = run};
  try {
    fill(record, with_detail);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::bad_alloc&) {
    record = {.run = run, .failure = "out of memory"};
  } catch (const std::exception& error) {
    record = {.run = run, .failure = error.what()};
  }
  return record;
}

void Trial::fill(RunRecord& record, bool with_detail) {
  const Problem& problem = *setting_.problem;
  const std::size_t repeat = record.run / setting_.folds();
  const std::size_t index = record.run % setting_.folds();
  const Random fold_stream = Random(setting_.seed).child("fold").child(repeat).child(index);
  const Random model_stream = model_stream_.child(repeat).child(index);
  const auto rows = [&] { return partition(repeat).fold(index); };

  std::optional<Tuned> tuned;
  if (!settled_) tuned = tune(learner_, problem, *setting_.split, rows().train, fold_stream, model_stream);
  const Pipeline& pipeline = settled_ ? *settled_ : tuned->pipeline;

  const bool differs_by_repeat = setting_.split->is_random() || pipeline.shuffle;
  const bool recurs = folds_recur_ || (!differs_by_repeat && setting_.repeats > 1);
  const auto fold =
      shared_fold(problem, pipeline, learner_.width, fmt::to_string(differs_by_repeat ? record.run : index),
                  rows, fold_stream, recurs ? setting_.memo : unshared_);
  Fit fit = train(pipeline, *fold, model_stream);
  const Forecast forecast = fold->preparation.forecast(fit.model->predict(fold->test), problem.target());

  record.cap_reached = std::move(fit.cap_reached);
  record.tally = score(forecast, problem, fold->test_rows);
  record.baseline = fold->baseline;
  record.figures = std::move(fit.figures);
  for (const AffineStep& step : fold->preparation.steps) {
    if (!step.rotation.empty()) record.figures["components"] = {static_cast<double>(step.width())};
  }
  if (with_detail) record.detail = describe_fold(problem, *fold, forecast);
  if (!tuned) return;
  if (record.cap_reached.empty()) record.cap_reached = tuned->cap_reached;
  for (std::size_t key = 0; key < learner_.keys.size(); ++key) {
    record.tuned[learner_.keys[key].key] = tuned->values[key].flow();
  }
  if (with_detail)
    record.detail.curves.insert(record.detail.curves.end(), tuned->curves.begin(), tuned->curves.end());
}

Predictor Trial::fit_all_rows(std::string& cap_reached) const {
  const Problem& problem = *setting_.problem;
  const Random fold_stream = Random(setting_.seed).child("all rows");
  const Random model_stream = model_stream_.child("all rows");
  const Pipeline pipeline =
      settled_ ? *settled_
               : tune(learner_, problem, *setting_.split, problem.rows(), fold_stream, model_stream).pipeline;
  const PreparedFold fold = prepare_fold(problem, pipeline, {problem.rows(), {}}, fold_stream, unshared_);
  const Fit fit = train(pipeline, fold, model_stream);
  cap_reached = fit.cap_reached;
  return {problem.target(), fold.preparation, fit.model, pipeline.traits.is_series};
}

}  // namespace moviola

#include "evaluation/preparation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace moviola {
namespace {

arma::vec gather(const std::vector<double>& values, const Rows& rows) {
  arma::vec gathered(rows.size(), arma::fill::none);
  std::ranges::transform(rows, gathered.begin(), [&](std::uint32_t row) { return values[row]; });
  return gathered;
}

void add_named(Inputs& inputs, const Table& table, const std::string& name, const Rows& rows) {
  const Column& column = table.use({name, {}});
  // The table outlives the inputs, so its levels are borrowed.
  const std::shared_ptr<const std::vector<std::string>> levels(std::shared_ptr<void>(), &column.levels);
  inputs.named[name] = {gather(column.values, rows), column.kind == ColumnKind::text ? levels : nullptr};
}

/// Positions in `train`, with each class repeated whole.
Rows repeat_minority(const Problem& problem, const Rows& train) {
  std::vector<Rows> classes(problem.target().class_values.size());
  for (std::uint32_t at = 0; at < train.size(); ++at) {
    classes[problem.target().class_of(problem.truth()[train[at]])].push_back(at);
  }
  const double largest = std::ranges::max(classes, {}, &Rows::size).size();
  Rows positions(train.size());
  std::iota(positions.begin(), positions.end(), 0);
  for (const Rows& members : classes) {
    if (members.empty()) continue;
    for (long copies = std::lround(largest / members.size()); copies > 1; --copies) {
      positions.insert(positions.end(), members.begin(), members.end());
    }
  }
  return positions;
}

/// Resamples and shuffles the training rows, and their inputs with them.
void rearrange(const Problem& problem, const Pipeline& pipeline, Random random, Rows& train, arma::mat& x) {
  if (!pipeline.repeat_minority && !pipeline.shuffle) return;
  Rows positions(train.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (pipeline.repeat_minority) positions = repeat_minority(problem, train);
  if (pipeline.shuffle) random.shuffle(std::span(positions));
  x = x.rows(arma::conv_to<arma::uvec>::from(positions));
  for (auto& position : positions) position = train[position];
  train = std::move(positions);
}

void fit_target(Preparation& preparation, Scaling scaling, const arma::vec& y) {
  preparation.lowest_label = y.min();
  preparation.highest_label = y.max();
  if (scaling == Scaling::none) return;
  const AffineStep step = scaling == Scaling::minmax ? fit_minmax(y, 0, 1) : fit_standardize(y);
  preparation.target_centre = step.centre[0];
  if (step.factor[0] != 0) preparation.target_spread = 1 / step.factor[0];
}

}  // namespace

Inputs Preparation::inputs(const Table& table, const std::vector<const Column*>& columns,
                           const Rows& rows) const {
  Inputs inputs{.x = encoder.encode(columns, rows)};
  for (const AffineStep& step : steps) inputs.x = step.apply(std::move(inputs.x));
  for (const std::string& name : named_columns) add_named(inputs, table, name, rows);
  return inputs;
}

Forecast Preparation::forecast(Predictions predictions, const Target& target) const {
  Forecast forecast{.sd = predictions.sd * target_spread,
                    .probabilities = std::move(predictions.probabilities)};
  if (classifies) {
    if (forecast.probabilities.n_cols != target.class_values.size()) {
      throw FitError("the model's classes are not the target's");
    }
    forecast.value = arma::vec(target.class_values)(arma::index_max(forecast.probabilities, 1));
    forecast.label = forecast.value;
  } else {
    forecast.value = predictions.value * target_spread + target_centre;
    forecast.label = arma::clamp(arma::floor(forecast.value + 0.5), lowest_label, highest_label);
  }
  // Beyond this a squared error overflows.
  constexpr double kLargestPrediction = 1e150;
  if (!arma::all(arma::abs(forecast.value) < kLargestPrediction) || !forecast.probabilities.is_finite()) {
    throw FitError(
        "the predictions are not finite; scale the inputs, or lower the learning rate if there is one");
  }
  return forecast;
}

PreparedFold prepare_fold(const Problem& problem, const Pipeline& pipeline, Fold fold, Random random,
                          const Memo& memo) {
  const std::vector<Feature> features = pipeline.features(problem);
  std::vector<const Column*> columns;
  columns.reserve(features.size());
  for (const Feature& feature : features) columns.push_back(feature.column);

  PreparedFold prepared{.preparation = {.encoder = Encoder::fit(features, fold.train, pipeline.imputation()),
                                        .classifies = pipeline.traits.classifies}};
  Preparation& preparation = prepared.preparation;
  Samples& train = prepared.train;
  train.x = preparation.encoder.encode(columns, fold.train);
  for (const StepOptions& step : pipeline.steps) {
    if (step.fit) train.x = preparation.steps.emplace_back(step.fit(train.x)).apply(std::move(train.x));
  }
  if (!train.x.is_finite()) throw FitError("the inputs are too large to scale");
  fit_target(preparation, pipeline.target_scaling, gather(problem.truth(), fold.train));
  if (!fold.test.empty()) {
    prepared.baseline = score(trivial_forecast(problem, fold.train, fold.test.size()), problem, fold.test);
  }

  rearrange(problem, pipeline, random, fold.train, train.x);
  train.y = (gather(problem.truth(), fold.train) - preparation.target_centre) / preparation.target_spread;
  if (preparation.classifies) {
    train.y.transform([&](double value) { return static_cast<double>(problem.target().class_of(value)); });
    train.class_count = problem.target().class_values.size();
  }
  for (const Name& name : pipeline.traits.columns) preparation.named_columns.push_back(name.text);
  for (const std::string& name : preparation.named_columns)
    add_named(train, problem.table(), name, fold.train);
  for (const Name& name : pipeline.traits.outcome_columns)
    add_named(train, problem.table(), name.text, fold.train);
  train.memo = memo.nested();

  prepared.test = preparation.inputs(problem.table(), columns, fold.test);
  prepared.test.memo = memo.nested();
  prepared.test_rows = std::move(fold.test);
  return prepared;
}

std::shared_ptr<const PreparedFold> shared_fold(const Problem& problem, const Pipeline& pipeline,
                                                std::size_t width, const std::string& fold_name,
                                                const std::function<Fold()>& fold, Random random,
                                                const Memo& memo) {
  const std::size_t bytes = sizeof(PreparedFold) + sizeof(double) * problem.table().row_count() * (width + 2);
  return memo.get<PreparedFold>(fold_name + pipeline.preparation_key, bytes,
                                [&] { return prepare_fold(problem, pipeline, fold(), random, memo); });
}

Fit train(const Pipeline& pipeline, const PreparedFold& fold, Random random) {
  pipeline.model->check({fold.train.x.n_rows, fold.train.x.n_cols, fold.train.class_count});
  return pipeline.model->fit(fold.train, random);
}

}  // namespace moviola

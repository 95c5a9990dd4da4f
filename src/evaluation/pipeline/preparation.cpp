#include "evaluation/pipeline/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "numeric/spread.hpp"

namespace moviola {
namespace {

NamedColumn named_column(const Column& column, const Rows& rows) {
  NamedColumn named{arma::vec(rows.size(), arma::fill::none)};
  std::ranges::transform(rows, named.values.begin(), [&](std::uint32_t row) { return column.values[row]; });
  // The table outlives the inputs, so its levels are borrowed.
  if (column.kind == ColumnKind::text) named.levels = {std::shared_ptr<void>(), &column.levels};
  return named;
}

void require_finite_inputs(const arma::mat& x, const Encoder& encoder) {
  if (encoder.leaves_gaps() ? x.has_inf() : !std::isfinite(largest_size(x))) {
    throw FitError("an input overflows in preprocessing; give its column in other units");
  }
}

void fit_steps(const Pipeline& pipeline, Preparation& preparation, Samples& train) {
  for (const StepPtr& step : pipeline.steps) {
    StepFit fit = step->fit(
        {train.x, train.columns, train.y, train.class_count, train.identity, train.stop, train.weights});
    const arma::uword rows = train.x.n_rows;
    train.x = fit.step->apply(std::move(train.x));
    if (arma::size(train.x) != arma::size(rows, fit.step->width()) || fit.columns.size() != train.x.n_cols) {
      throw FitError("a step's rows, columns and their names do not fit together");
    }
    require_finite_inputs(train.x, preparation.encoder);
    train.columns = std::move(fit.columns);
    preparation.steps.push_back(std::move(fit.step));
    for (auto& [name, values] : fit.figures) preparation.figures[name] = std::move(values);
    std::ranges::move(fit.curves, std::back_inserter(preparation.curves));
  }
}

void do_without_dropped_features(Preparation& preparation) {
  const std::vector<FittedStepPtr>& steps = preparation.steps;
  std::vector<bool> used(preparation.width(), true);
  for (std::size_t at = steps.size(); at-- > 0;) {
    std::vector<bool> inputs(at > 0 ? steps[at - 1]->width() : preparation.encoder.width(), true);
    steps[at]->strike_unused(used, inputs);
    used = std::move(inputs);
  }
  if (std::ranges::count(used, false) == 0) return;
  preparation.encoder.drop_unused(used);
  preparation.encoded = std::move(used);
}

arma::mat among_zeros(const arma::mat& x, const std::vector<bool>& given) {
  arma::mat whole(x.n_rows, given.size());
  for (arma::uword column = 0, next = 0; column < given.size(); ++column) {
    if (given[column]) whole.col(column) = x.col(next++);
  }
  return whole;
}

/// Gives a series model a row for every step.
void fill_in_series(const Problem& problem, const Pipeline& pipeline, const Rows& rows,
                    PreparedFold& prepared) {
  prepared.last_step = problem.timeline().step(rows.back());
  Samples& train = prepared.train;
  if (pipeline.traits.follows_series && train.x.n_cols == 0 && train.named.empty()) {
    train.y = prepared.preparation->scale.for_model(problem.series_of(rows));
    train.x.set_size(train.y.n_elem, 0);
    train.identity = {};
  } else if (prepared.last_step - problem.timeline().step(rows.front()) + 1 != std::ssize(rows)) {
    throw FitError("the training rows have a gap in time, which this model cannot bridge");
  }
}

}  // namespace

ColumnFinder columns_of(const Table& table) {
  return [&table](const std::string& name) -> const Column& { return table.use({name}); };
}

bool Preparation::reads(const std::string& column) const {
  const auto is_it = [folded = fold_name(column)](const std::string& name) {
    return fold_name(name) == folded;
  };
  return std::ranges::any_of(encoder.inputs(), is_it, &Encoder::Input::name) ||
         std::ranges::any_of(named_columns, is_it);
}

std::vector<const Column*> Preparation::columns(const ColumnFinder& find) const {
  std::vector<const Column*> found;
  found.reserve(encoder.inputs().size());
  for (const Encoder::Input& input : encoder.inputs()) found.push_back(&find(input.name));
  return found;
}

Inputs Preparation::inputs(arma::mat x) const {
  const arma::uword rows = x.n_rows;
  if (!encoded.empty()) x = among_zeros(x, encoded);
  for (const FittedStepPtr& step : steps) {
    x = step->apply(std::move(x));
    if (arma::size(x) != arma::size(rows, step->width()))
      throw FitError("a step gave a matrix of the wrong size");
  }
  require_finite_inputs(x, encoder);
  return {.x = std::move(x)};
}

Inputs Preparation::inputs(const ColumnFinder& find, const Rows& rows) const {
  Inputs made = inputs(encoder.encode(columns(find), rows));
  for (const std::string& name : named_columns) made.named[name] = named_column(find(name), rows);
  return made;
}

void Preparation::save(Json& saved) const {
  scale.save(saved);
  encoder.save(saved);
  saved["named_columns"] = named_columns;
  saved["steps"] = Json::array();
  for (const FittedStepPtr& step : steps) saved["steps"].push_back(step->save());
}

Preparation Preparation::restore(const Json& saved) {
  Preparation preparation{.encoder = Encoder::restore(saved), .scale = TargetScale::restore(saved)};
  saved.at("named_columns").get_to(preparation.named_columns);
  for (const Json& step : saved.at("steps"))
    preparation.steps.push_back(restore_step(step, preparation.width()));
  do_without_dropped_features(preparation);
  return preparation;
}

std::size_t prepared_fold_bytes(const Problem& problem, std::size_t width) {
  return sizeof(PreparedFold) + sizeof(InputColumn) * width +
         sizeof(double) * problem.table().row_count() * (width + 4);
}

std::vector<const Column*> feature_columns(const std::vector<Feature>& features) {
  std::vector<const Column*> columns(features.size());
  std::ranges::transform(features, columns.begin(), &Feature::column);
  return columns;
}

void add_test_rows(PreparedFold& prepared, const Design& design, bool is_series, Foresight foresight,
                   Rows test, const std::function<Rows()>& train,
                   const std::function<Inputs(const Rows&)>& inputs) {
  const Problem& problem = *design.problem;
  const auto is_read = [&](const Lag& lag) {
    return lag.tells_target && prepared.preparation->reads(lag.column);
  };
  const bool reads_past = is_series || std::ranges::any_of(problem.timeline().lags, is_read);
  // Rows of a test file may lack their targets wherever they stand in time.
  if (reads_past && !test.empty() && (foresight.looks_forward || !problem.test_file_rows().empty())) {
    prepared.origins =
        forecast_origins(problem.timeline(), problem.truth(), test,
                         knowledge_of_fold(design, foresight, std::ranges::max(train()), test.back()));
  } else if (!is_series && inputs) {
    prepared.test = inputs(test);
  }
  prepared.test_rows = std::make_shared<const Rows>(std::move(test));
}

PreparedFold prepare_fold(const Design& design, const Pipeline& pipeline, Fold fold, Foresight foresight,
                          Random random, const Memo& memo) {
  const Problem& problem = *design.problem;
  const Traits& traits = pipeline.traits;
  const std::vector<Feature> features = pipeline.features(problem);
  const arma::vec truth = problem.truth_of(fold.train);
  const auto preparation = std::make_shared<Preparation>(Preparation{
      .encoder = Encoder::fit(features, fold.train, pipeline.encoding),
      .scale = {problem.target(), pipeline.target, traits.classifies, pipeline.target_scaling, truth}});

  PreparedFold prepared{.preparation = preparation};
  Samples& train = prepared.train;
  train.x = preparation->encoder.encode(feature_columns(features), fold.train);
  train.columns = preparation->encoder.columns();
  train.y = preparation->scale.for_model(truth);
  train.target = preparation->scale.column();
  train.class_count = traits.classifies ? problem.target().class_values.size() : 0;
  train.identity = design.identity(fold.train, traits.is_series);
  train.stop = design.stop;
  train.memo = memo.nested();
  train.weights = pipeline.resampling.weights(problem, fold.train);
  fit_steps(pipeline, *preparation, train);

  Rows seen = fold.train;
  if (pipeline.resampling.rearranges()) {
    const Rows positions = pipeline.resampling.rearrange(problem, fold.train, random);
    const auto order = arma::conv_to<arma::uvec>::from(positions);
    train.x = train.x.rows(order);
    train.y = train.y(order);
    train.identity = train.identity.select(positions);
    seen = train.identity.source;
    train.weights = pipeline.resampling.weights(problem, seen);
  }
  for (const Name& name : traits.columns) preparation->named_columns.push_back(name.text);
  for (const auto* names : {&traits.columns, &traits.outcome_columns}) {
    for (const Name& name : *names) train.named[name.text] = named_column(problem.table().use(name), seen);
  }
  if (traits.is_series) fill_in_series(problem, pipeline, fold.train, prepared);
  if (traits.is_series && !traits.follows_series) foresight.renews = false;  // It cannot take in new values.

  add_test_rows(
      prepared, design, traits.is_series, foresight, std::move(fold.test), [&] { return fold.train; },
      [&](const Rows& rows) {
        Inputs inputs = preparation->inputs(preparation->encoder.encode(feature_columns(features), rows));
        for (const Name& name : traits.columns)
          inputs.named[name.text] = named_column(problem.table().use(name), rows);
        inputs.memo = memo.nested();
        return inputs;
      });
  return prepared;
}

}  // namespace moviola

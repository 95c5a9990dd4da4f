#include "evaluation/pipeline/predictor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "evaluation/pipeline/many_levels.hpp"
#include "evaluation/pipeline/recursion.hpp"
#include "models/registry.hpp"

namespace moviola {
namespace {

arma::uvec position_range(std::size_t first, std::size_t end) {
  return arma::regspace<arma::uvec>(first, end - 1);
}

Forecast forecast_from(const Predictor& predictor, Predictions predictions, arma::uword rows) {
  const TargetScale& scale = predictor.preparation->scale;
  Forecast result = scale.forecast(std::move(predictions), rows, predictor.is_series);
  if (predictor.margin) scale.add_interval(result, *predictor.margin);
  return result;
}

/// Batches keep a model's working memory small.
Forecast forecast_in_batches(const Predictor& predictor, const ColumnFinder& find, const Rows& rows) {
  if (auto predictions = predict_from_levels(*predictor.preparation, *predictor.model, find, rows))
    return forecast_from(predictor, std::move(*predictions), rows.size());
  constexpr std::size_t kBatchRows = 16384;
  Forecast whole;
  for (std::size_t first = 0; first < rows.size(); first += kBatchRows) {
    const std::size_t end = std::min(first + kBatchRows, rows.size());
    const Inputs inputs = predictor.preparation->inputs(find, Rows(rows.begin() + first, rows.begin() + end));
    whole.place(predictor.forecast(inputs), position_range(first, end), rows.size());
  }
  return whole;
}

/// The rows at these positions of the outlook, from where the model stands.
Forecast forecast_steps(const Predictor& predictor, const Outlook& outlook, const arma::uvec& positions) {
  Rows rows;
  arma::uvec ahead(positions.n_elem);
  for (const arma::uword at : positions) {
    const std::int64_t steps = outlook.timeline.step(outlook.rows[at]) - predictor.last_step;
    if (steps < 1)
      throw FitError(outlook.table.place(outlook.rows[at]) + " is not later than the training rows");
    ahead[rows.size()] = steps - 1;
    rows.push_back(outlook.rows[at]);
  }
  if (ahead.max() >= kMaxForecastSteps)
    throw FitError(fmt::format("a row is past the limit of {} steps ahead", kMaxForecastSteps));
  const Preparation& preparation = *predictor.preparation;
  if (preparation.width() == 0 && preparation.named_columns.empty()) {
    return predictor.forecast(Inputs{.x = arma::mat(ahead.max() + 1, 0)}).select(ahead);
  }
  if (ahead.max() + 1 != rows.size())
    throw FitError("the rows to predict have a gap in time, which this model cannot bridge");
  return predictor.forecast(preparation.inputs(columns_of(outlook.table), rows));
}

Forecast forecast_series(Predictor predictor, const Outlook& outlook) {
  std::map<std::int64_t, std::vector<arma::uword>> by_origin;
  for (std::size_t at = 0; at < outlook.rows.size(); ++at)
    by_origin[std::max(outlook.origins.at(at), predictor.last_step)].push_back(at);
  Forecast whole;
  for (const auto& [origin, listed] : by_origin) {
    predictor.advance(outlook.timeline, outlook.truth, origin);
    const arma::uvec positions(listed);
    whole.place(forecast_steps(predictor, outlook, positions), positions, outlook.rows.size());
  }
  return whole;
}

}  // namespace

std::vector<const Predictor*> Predictor::readers() const {
  if (members.empty()) return {this};
  std::vector<const Predictor*> all;
  all.reserve(members.size());
  for (const Predictor& member : members) all.push_back(&member);
  return all;
}

arma::mat member_inputs(const std::vector<Forecast>& forecasts) {
  arma::mat x;
  for (const Forecast& forecast : forecasts) {
    x = arma::join_rows(x, forecast.probabilities.empty() ? forecast.value : forecast.probabilities);
  }
  return x;
}

Forecast Predictor::forecast(const Inputs& inputs) const {
  return forecast_from(*this, model->predict(inputs), inputs.x.n_rows);
}

Forecast Predictor::forecast(const Outlook& outlook) const {
  if (!members.empty()) {
    std::vector<Forecast> parts;
    parts.reserve(members.size());
    for (const Predictor& member : members) parts.push_back(member.forecast(outlook));
    Inputs inputs{.x = member_inputs(parts)};
    return forecast(inputs);
  }
  if (is_series) return forecast_series(*this, outlook);
  const auto predict = [this](const ColumnFinder& find, const Rows& rows) {
    return forecast_in_batches(*this, find, rows);
  };
  return forecast_on_lags(outlook, *preparation, predict);
}

void Predictor::advance(const Timeline& timeline, const std::vector<double>& truth, std::int64_t step) {
  if (step <= last_step) return;
  if (step - last_step > static_cast<std::int64_t>(kMaxForecastSteps)) {
    throw FitError(fmt::format("a row is past the limit of {} steps ahead", kMaxForecastSteps));
  }
  arma::vec values(step - last_step, arma::fill::value(kMissing));
  std::size_t row = timeline.steps.empty()
                        ? last_step + 1
                        : std::ranges::upper_bound(timeline.steps, last_step) - timeline.steps.begin();
  for (; row < truth.size() && timeline.step(row) <= step; ++row)
    values.at(timeline.step(row) - last_step - 1) = truth[row];
  model = model->after(preparation->scale.for_model(std::move(values)));
  last_step = step;
}

Json Predictor::save() const {
  Json saved;
  preparation->save(saved);
  saved["is_series"] = is_series;
  if (follows_series) saved["follows_series"] = true;
  if (!sees_new_values) saved["sees_new_values"] = false;
  if (margin) saved["margin"] = *margin;
  for (const Predictor& member : members) saved["members"].push_back(member.save());
  saved["model"] = model->save();
  return saved;
}

Predictor Predictor::restore(const Json& saved) {
  Predictor predictor{.preparation = std::make_shared<const Preparation>(Preparation::restore(saved)),
                      .is_series = saved.at("is_series").get<bool>(),
                      .follows_series = saved.value("follows_series", false),
                      .sees_new_values = saved.value("sees_new_values", true)};
  if (saved.contains("margin")) predictor.margin = saved.at("margin").get<double>();
  arma::uword member_outputs = 0;
  for (const Json& each : saved.value("members", Json::array())) {
    const Predictor& member = predictor.members.emplace_back(restore(each));
    if (!member.members.empty()) throw InputError("a member cannot have members");
    member_outputs += member.preparation->scale.classifies() ? member.target().class_values.size() : 1;
  }
  predictor.model = restore_model(
      saved.at("model"), predictor.members.empty() ? predictor.preparation->width() : member_outputs);
  return predictor;
}

}  // namespace moviola

#include "evaluation/predictor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <unordered_set>

#include "models/registry.hpp"

namespace moviola {
namespace {

const Column& column_for(const Encoder::Input& input, const Table& table) {
  if (table.find(input.name) == nullptr) {
    std::vector<std::string> names;
    for (const Column& column : table.columns()) names.push_back(column.name);
    throw InputError(fmt::format("{}: the model needs the column '{}'; the nearest in this file is '{}'",
                                 fmt::join(table.origins().files, ", "), input.name,
                                 nearest_name(input.name, names)));
  }
  const Column& column = table.use({input.name, {}});
  std::unordered_set<double> known;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const auto refuse = [&](const std::string& cause) {
      throw InputError(fmt::format("{}: column '{}' {}", table.place(row), column.name, cause));
    };
    if (std::isnan(column.values[row])) {
      if (!input.fill) refuse("has no value, and the model was trained without 'impute'");
    } else if (!input.categorical) {
      if (column.kind != input.kind) {
        refuse(fmt::format("has '{}' where the model takes a {}", column.text(row),
                           input.kind == ColumnKind::date ? "date" : "number"));
      }
    } else if (known.insert(column.values[row]).second &&
               !std::ranges::binary_search(input.levels, column.text(row))) {
      refuse("has an " + unknown_name("category", column.text(row), input.levels));
    }
  }
  return column;
}

template <class Matrix>
void place_rows(Matrix& whole, arma::uword rows, arma::uword first, const Matrix& part) {
  if (part.empty()) return;
  if (first == 0) whole.set_size(rows, part.n_cols);
  whole.rows(first, first + part.n_rows - 1) = part;
}

}  // namespace

Forecast Predictor::predict(const Table& table) const {
  std::vector<const Column*> columns;
  for (const Encoder::Input& input : preparation.encoder.inputs())
    columns.push_back(&column_for(input, table));
  // Batches keep a model's working memory small. A series is forecast in one go, since each step follows the
  // last.
  constexpr std::size_t kBatchRows = 16384;
  const std::size_t count = table.row_count();
  const std::size_t batch = is_series ? count : kBatchRows;
  Forecast whole;
  for (std::size_t first = 0; first < count; first += batch) {
    Rows rows(std::min(batch, count - first));
    std::iota(rows.begin(), rows.end(), first);
    const Inputs inputs = preparation.inputs(table, columns, rows);
    if (!inputs.x.is_finite()) throw FitError("the inputs are too large to scale");
    const Forecast part = preparation.forecast(model->predict(inputs), target);
    place_rows(whole.value, count, first, part.value);
    place_rows(whole.label, count, first, part.label);
    place_rows(whole.sd, count, first, part.sd);
    place_rows(whole.probabilities, count, first, part.probabilities);
  }
  return whole;
}

std::vector<std::string> Predictor::text_columns() const {
  std::vector<std::string> names;
  for (const Encoder::Input& input : preparation.encoder.inputs()) {
    if (input.kind == ColumnKind::text) names.push_back(input.name);
  }
  return names;
}

Json Predictor::save() const {
  Json steps = Json::array();
  for (const AffineStep& step : preparation.steps) steps.push_back(step.save());
  return {{"target",
           {{"name", target.name},
            {"is_text", target.is_text},
            {"class_values", target.class_values},
            {"class_names", target.class_names},
            {"centre", preparation.target_centre},
            {"spread", preparation.target_spread},
            {"lowest", preparation.lowest_label},
            {"highest", preparation.highest_label}}},
          {"features", preparation.encoder.save()},
          {"named_columns", preparation.named_columns},
          {"steps", steps},
          {"classifies", preparation.classifies},
          {"is_series", is_series},
          {"model", model->save()}};
}

Predictor Predictor::restore(const Json& saved) {
  Predictor predictor;
  Target& target = predictor.target;
  Preparation& preparation = predictor.preparation;
  const Json& about = saved.at("target");
  about.at("name").get_to(target.name);
  about.at("is_text").get_to(target.is_text);
  about.at("class_values").get_to(target.class_values);
  about.at("class_names").get_to(target.class_names);
  about.at("centre").get_to(preparation.target_centre);
  about.at("spread").get_to(preparation.target_spread);
  about.at("lowest").get_to(preparation.lowest_label);
  about.at("highest").get_to(preparation.highest_label);
  saved.at("named_columns").get_to(preparation.named_columns);
  saved.at("classifies").get_to(preparation.classifies);
  saved.at("is_series").get_to(predictor.is_series);
  if (target.class_names.size() != target.class_values.size() ||
      !std::ranges::is_sorted(target.class_values) || preparation.lowest_label > preparation.highest_label ||
      (target.is_text && target.class_of(preparation.highest_label) >= target.class_names.size())) {
    throw InputError("the target's labels do not fit together");
  }
  preparation.encoder = Encoder::restore(saved.at("features"));
  arma::uword width = preparation.encoder.width();
  for (const Json& step : saved.at("steps")) {
    width = preparation.steps.emplace_back(AffineStep::restore(step, width)).width();
  }
  predictor.model = restore_model(saved.at("model"), width);
  return predictor;
}

}  // namespace moviola

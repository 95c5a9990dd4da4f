#include "preprocess/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <unordered_set>

#include "core/limits.hpp"
#include "data/table/map_pages.hpp"
#include "numeric/spread.hpp"

namespace moviola {

NLOHMANN_JSON_SERIALIZE_ENUM(ColumnKind, {{ColumnKind::number, "number"},
                                          {ColumnKind::date, "date"},
                                          {ColumnKind::text, "text"}})

namespace {

std::vector<std::string> levels_seen(const Column& column, const Rows& rows) {
  std::unordered_set<double> seen;
  std::vector<std::string> levels;
  for (const auto row : rows) {
    const double value = column.values[row];
    if (!std::isnan(value) && seen.insert(value).second) levels.push_back(column.text(row));
  }
  std::ranges::sort(levels);
  return levels;
}

double typical_value(const Column& column, const Rows& rows, Imputation imputation) {
  std::vector<double> present;
  for (const auto row : rows) {
    if (!std::isnan(column.values[row])) present.push_back(column.values[row]);
  }
  if (present.empty()) {
    throw FitError(fmt::format("column '{}' has no value in the training rows to impute from", column.name));
  }
  return imputation == Imputation::mean ? arma::mean(arma::vec(present)) : arma::median(arma::vec(present));
}

/// NaN is passed over. Four ranges are kept, so that a comparison need not wait for the one before.
std::pair<double, double> range_in_rows(const double* values, const Rows& rows) {
  constexpr std::size_t kLanes = 4;
  std::array<double, kLanes> lowest{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  std::array<double, kLanes> highest{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (std::size_t at = 0; at < rows.size(); at += kLanes) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double value = values[rows[std::min(at + lane, rows.size() - 1)]];
      lowest[lane] = value < lowest[lane] ? value : lowest[lane];
      highest[lane] = value > highest[lane] ? value : highest[lane];
    }
  }
  return {std::ranges::min(lowest), std::ranges::max(highest)};
}

/// Each row's position among `levels`, or NaN.
std::vector<double> level_positions(const std::vector<std::string>& levels, const Column& column,
                                    const Rows& rows) {
  std::unordered_map<double, double> known;
  std::vector<double> positions(rows.size(), kMissing);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const double value = column.values[rows[at]];
    if (std::isnan(value)) continue;
    const auto [found, added] = known.try_emplace(value, kMissing);
    if (added) {
      const std::string text = column.text(rows[at]);
      const auto level = std::ranges::lower_bound(levels, text);
      if (level != levels.end() && *level == text)
        found->second = static_cast<double>(level - levels.begin());
    }
    positions[at] = found->second;
  }
  return positions;
}

}  // namespace

Encoder Encoder::fit(const std::vector<Feature>& features, const Rows& rows, const EncodingOptions& options) {
  Encoder encoder;
  encoder.whole_categories_ = options.whole_categories;
  encoder.keeps_missing_ = options.keeps_missing;
  for (const auto& [column, categorical, transform] : features) {
    Input& input = encoder.inputs_.emplace_back(Input{column->name, column->kind, categorical});
    if (options.imputation) input.fill = categorical ? 0 : typical_value(*column, rows, *options.imputation);
    if (categorical) {
      input.levels = levels_seen(*column, rows);
      continue;
    }
    input.transform = transform;
    const auto [lowest, highest] = range_in_rows(column->values.data(), rows);
    if (lowest <= highest) std::tie(input.lowest, input.highest) = std::pair(lowest, highest);
  }
  return encoder;
}

arma::uword Encoder::width_of(const Input& input) const {
  return input.categorical && !whole_categories_ ? input.levels.size() : 1;
}

arma::uword Encoder::width() const {
  arma::uword width = 0;
  for (const Input& input : inputs_) width += width_of(input);
  return width;
}

std::vector<InputColumn> Encoder::columns() const {
  std::vector<InputColumn> columns;
  for (const Input& input : inputs_) {
    if (!input.categorical || whole_categories_) {
      const bool plain = input.transform == Transform::none;
      columns.push_back(
          {plain ? input.name : fmt::format("{}({})", transform_name(input.transform), input.name),
           input.levels});
      continue;
    }
    for (const std::string& level : input.levels)
      columns.push_back({.name = input.name + "=" + level, .category = input.name});
  }
  return columns;
}

arma::mat Encoder::encode(const std::vector<const Column*>& columns, const Rows& rows) const {
  require_model_memory(1.0 * sizeof(double) * rows.size() * width(), "the matrix of inputs");
  arma::mat x(rows.size(), width(), arma::fill::none);
  // A small matrix mostly lies in pages that are in use already.
  if (const std::size_t bytes = sizeof(double) * x.n_elem; bytes >= kMiB) map_pages(x.memptr(), bytes);
  arma::uword next = 0;
  for (std::size_t at = 0; at < inputs_.size() && !rows.empty(); next += width_of(inputs_[at++])) {
    const Input& input = inputs_[at];
    if (input.categorical) {
      const std::vector<double> positions = level_positions(input.levels, *columns[at], rows);
      std::fill_n(x.memptr() + next * x.n_rows, width_of(input) * x.n_rows, 0);
      if (whole_categories_) std::ranges::copy(positions, x.colptr(next));
      for (std::size_t row = 0; row < rows.size() && !whole_categories_; ++row) {
        if (!std::isnan(positions[row])) x(row, next + static_cast<arma::uword>(positions[row])) = 1;
      }
      continue;
    }
    const double* values = columns[at]->values.data();
    std::ranges::transform(rows, x.colptr(next), [&](std::uint32_t row) { return values[row]; });
    if (input.fill) x.col(next).replace(arma::datum::nan, *input.fill);
    // Rounding noise is no signal, so no model gets to see it.
    if (input.lowest < input.highest && is_constant({input.lowest, input.highest})) {
      x.col(next).transform([&](double value) {
        return value >= input.lowest && value <= input.highest ? input.lowest : value;
      });
    }
    if (input.transform != Transform::none) x.col(next) = transformed(input.transform, x.col(next));
  }
  return x;
}

void Encoder::save(Json& saved) const {
  Json& features = saved["features"] = Json::array();
  for (const Input& input : inputs_) {
    Json entry = {{"name", input.name}, {"kind", input.kind}};
    if (input.categorical) entry["levels"] = input.levels;
    if (input.fill) entry["fill"] = *input.fill;
    if (!std::isnan(input.lowest)) entry["range"] = {input.lowest, input.highest};
    if (input.transform != Transform::none) entry["transform"] = transform_name(input.transform);
    features.push_back(std::move(entry));
  }
  if (whole_categories_) saved["whole_categories"] = true;
  if (keeps_missing_) saved["keeps_missing"] = true;
}

Encoder Encoder::restore(const Json& saved) {
  Encoder encoder;
  encoder.whole_categories_ = saved.value("whole_categories", false);
  encoder.keeps_missing_ = saved.value("keeps_missing", false);
  for (const Json& entry : saved.at("features")) {
    Input& input = encoder.inputs_.emplace_back(Input{
        entry.at("name").get<std::string>(), entry.at("kind").get<ColumnKind>(), entry.contains("levels")});
    if (input.categorical) entry.at("levels").get_to(input.levels);
    if (entry.contains("fill")) input.fill = entry.at("fill").get<double>();
    if (entry.contains("range"))
      std::tie(input.lowest, input.highest) = entry.at("range").get<std::pair<double, double>>();
    input.transform = transform_named(entry.value("transform", "none"));
    if (!std::ranges::is_sorted(input.levels))
      throw InputError("the levels of '" + input.name + "' are not sorted");
  }
  return encoder;
}

}  // namespace moviola

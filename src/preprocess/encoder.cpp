#include "preprocess/encoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <unordered_set>

#include "core/limits.hpp"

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

void mark_levels(const std::vector<std::string>& levels, const Column& column, const Rows& rows,
                 arma::uword first, arma::mat& x) {
  std::unordered_map<double, std::size_t> positions;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const double value = column.values[rows[at]];
    if (std::isnan(value)) continue;
    const auto [found, added] = positions.try_emplace(value);
    if (added) {
      const std::string text = column.text(rows[at]);
      const auto level = std::ranges::lower_bound(levels, text);
      found->second = level != levels.end() && *level == text ? level - levels.begin() : levels.size();
    }
    if (found->second < levels.size()) x(at, first + found->second) = 1;
  }
}

}  // namespace

Encoder Encoder::fit(const std::vector<Feature>& features, const Rows& rows,
                     std::optional<Imputation> imputation) {
  Encoder encoder;
  for (const auto& [column, categorical] : features) {
    Input& input = encoder.inputs_.emplace_back(Input{column->name, column->kind, categorical});
    if (categorical) input.levels = levels_seen(*column, rows);
    if (imputation) input.fill = categorical ? 0 : typical_value(*column, rows, *imputation);
  }
  return encoder;
}

arma::uword Encoder::width() const {
  arma::uword width = 0;
  for (const Input& input : inputs_) width += input.categorical ? input.levels.size() : 1;
  return width;
}

arma::mat Encoder::encode(const std::vector<const Column*>& columns, const Rows& rows) const {
  require_model_memory(1.0 * sizeof(double) * rows.size() * width(), "the matrix of inputs");
  arma::mat x(rows.size(), width());
  arma::uword next = 0;
  for (std::size_t at = 0; at < inputs_.size(); ++at) {
    const Input& input = inputs_[at];
    if (input.categorical) {
      mark_levels(input.levels, *columns[at], rows, next, x);
      next += input.levels.size();
      continue;
    }
    const double* values = columns[at]->values.data();
    std::ranges::transform(rows, x.colptr(next), [&](std::uint32_t row) { return values[row]; });
    if (input.fill) x.col(next).replace(arma::datum::nan, *input.fill);
    ++next;
  }
  return x;
}

Json Encoder::save() const {
  Json saved = Json::array();
  for (const Input& input : inputs_) {
    Json entry = {{"name", input.name}, {"kind", input.kind}};
    if (input.categorical) entry["levels"] = input.levels;
    if (input.fill) entry["fill"] = *input.fill;
    saved.push_back(std::move(entry));
  }
  return saved;
}

Encoder Encoder::restore(const Json& saved) {
  Encoder encoder;
  for (const Json& entry : saved) {
    Input& input = encoder.inputs_.emplace_back(Input{
        entry.at("name").get<std::string>(), entry.at("kind").get<ColumnKind>(), entry.contains("levels")});
    if (input.categorical) entry.at("levels").get_to(input.levels);
    if (entry.contains("fill")) input.fill = entry.at("fill").get<double>();
    if (!std::ranges::is_sorted(input.levels))
      throw InputError("the levels of '" + input.name + "' are not sorted");
  }
  return encoder;
}

}  // namespace moviola

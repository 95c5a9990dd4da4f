#include "models/linear/named_weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "numeric/spread.hpp"

namespace moviola {
namespace {

/// Of each category in which every row has exactly one level, the inputs that vary.
std::vector<std::vector<arma::uword>> full_level_sets(const Samples& samples) {
  std::map<std::string, std::vector<arma::uword>> categories;
  for (arma::uword input = 0; input < samples.columns.size(); ++input) {
    const std::string& category = samples.columns[input].category;
    if (!category.empty() && !is_constant(samples.x.unsafe_col(input))) categories[category].push_back(input);
  }
  std::vector<std::vector<arma::uword>> sets;
  for (const auto& [category, inputs] : categories) {
    arma::vec total(samples.x.n_rows);
    for (const arma::uword input : inputs) {
      total += samples.columns[input].origin + samples.columns[input].unit * samples.x.unsafe_col(input);
    }
    if (arma::abs(total - 1).max() < 1e-6) sets.push_back(inputs);
  }
  return sets;
}

/// Two sets of weights that give every training row the same score: arbitrary ones, and their shadow on the
/// spectrum's directions. The rows determine what the two agree on.
arma::mat equivalent_weights(const WeightCovariance& covariance) {
  Random random(1);
  arma::vec arbitrary(covariance.centring.mean.n_elem);
  arbitrary.imbue([&] { return random.uniform(1, 2); });
  const arma::mat shadow = covariance.spectrum.combine(covariance.spectrum.project(arbitrary));
  return covariance.centring.restore(arma::join_rows(arbitrary, shadow), {1, 1});
}

/// A row that resampling copied is no new evidence, though the formulas would count it so.
bool has_copied_rows(const Samples& samples) {
  return std::ranges::max(units_of({.source = samples.identity.source}, samples.y.n_elem)) + 1 <
         samples.y.n_elem;
}

}  // namespace

std::string input_name(const Samples& samples, arma::uword input) {
  return input < samples.columns.size() ? samples.columns[input].name : fmt::format("x{}", input + 1);
}

std::string class_name(const Samples& samples, arma::uword label) {
  return label < samples.target.levels.size() ? samples.target.levels[label] : std::to_string(label);
}

std::vector<NamedParameter> named_weights(const Samples& samples, const arma::vec& weights,
                                          const WeightCovariance* covariance) {
  // Changing units and levels is linear, so one table takes the weights and all that measures their error.
  arma::mat table = weights;
  if (covariance != nullptr && !has_copied_rows(samples)) {
    const arma::mat& root = covariance->root;
    const arma::mat directions = covariance->spectrum.combine(root.head_rows(root.n_rows - 1));
    table = arma::join_rows(table, equivalent_weights(*covariance),
                            covariance->centring.restore(directions, root.tail_rows(1)));
  }
  const std::vector<InputColumn>& columns = samples.columns;
  const arma::uword constant = samples.x.n_cols;
  for (arma::uword input = 0; input < columns.size(); ++input) {
    if (table.row(input).is_zero()) continue;
    table.row(input) /= columns[input].unit;
    table.row(constant) -= columns[input].origin * table.row(input);
  }
  table *= samples.target.unit;
  table(constant, 0) += samples.target.origin;
  std::vector<bool> is_reference(constant);
  for (const auto& levels : full_level_sets(samples)) {
    const arma::rowvec first = table.row(levels.front());
    for (const arma::uword level : levels) table.row(level) -= first;
    table.row(constant) += first;
    is_reference[levels.front()] = true;
  }

  const auto parameter = [&](const std::string& name, arma::uword row, bool varies) {
    NamedParameter named{name, table(row, 0)};
    if (table.n_cols > 1 && varies &&
        std::abs(table(row, 1) - table(row, 2)) <= 1e-7 * std::abs(table(row, 1))) {
      named.standard_error = arma::norm(table.row(row).tail(table.n_cols - 3));
    }
    return named;
  };
  std::vector<NamedParameter> parameters{parameter("constant", constant, true)};
  for (arma::uword input = 0; input < constant; ++input) {
    if (is_reference[input]) continue;
    parameters.push_back(
        parameter(input_name(samples, input), input, !is_constant(samples.x.unsafe_col(input))));
  }
  return parameters;
}

std::vector<NamedParameter> named_log_odds(const Samples& samples, const arma::mat& weights,
                                           const std::vector<WeightCovariance>& covariances) {
  std::vector<NamedParameter> parameters;
  for (arma::uword label = 1; label < weights.n_cols; ++label) {
    for (NamedParameter& parameter : named_weights(samples, weights.col(label) - weights.col(0),
                                                   covariances.empty() ? nullptr : &covariances[label - 1])) {
      if (weights.n_cols > 2)
        parameter.name = fmt::format("{}: {}", class_name(samples, label), parameter.name);
      parameters.push_back(std::move(parameter));
    }
  }
  return parameters;
}

}  // namespace moviola

#include "evaluation/pipeline/resampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"

namespace moviola {
namespace {

std::vector<Rows> positions_by_class(const Problem& problem, const Rows& train) {
  std::vector<Rows> classes(problem.target().class_values.size());
  for (std::uint32_t at = 0; at < train.size(); ++at) {
    classes[problem.target().class_of(problem.truth()[train[at]])].push_back(at);
  }
  return classes;
}

/// A class that is not listed has 1.
std::vector<double> stated_class_weights(const Node& mapping, const Target& target) {
  std::vector<double> weights(target.class_names.size(), 1);
  for (const auto& [name, value] : mapping.entries()) {
    const double weight = value.number().value_or(0);
    if (weight <= 0) throw InputError(value.location(), "a class's weight must be a number above 0");
    weights[target.find_class(name)] = weight;
  }
  return weights;
}

}  // namespace

Resampling read_resampling(Parameters& parameters) {
  Resampling resampling{
      parameters.choice<bool>(
          "resample", {{"none", false}, {"repeat_minority", true}},
          "`repeat_minority` repeats each class's training rows round(largest class / this class) times."),
      parameters.flag("shuffle", false, "Shuffle the training rows before the model sees them."),
      parameters.node("class_weights",
                      "`balanced` makes every class count alike in training; or `{class: weight}`, where the "
                      "rest have 1; or `none`."),
      parameters.optional_name(
          "row_weights",
          "A column of numbers above 0: how much each row counts in training. Metrics count rows alike.")};
  std::optional<Node>& classes = resampling.class_weights;
  if (classes && classes->text() == "none") classes.reset();
  parameters.require(!classes || classes->is_map() || classes->text() == "balanced", "class_weights",
                     "'class_weights' must be balanced, none or {class: weight}");
  return resampling;
}

void Resampling::check(const Problem& problem) const {
  if (class_weights) stated_class_weights(*class_weights, problem.target());
  if (!row_weights) return;
  const Column& column = problem.table().use(*row_weights);
  if (column.name == problem.target().name)
    throw InputError(row_weights->location, "the target cannot be its own weight");
  for (const auto row : problem.rows()) {
    if (column.kind == ColumnKind::number && column.values[row] > 0) continue;
    throw InputError(
        fmt::format("{}: the weight in column '{}' is '{}', but must be a number above 0; `where` can leave "
                    "such rows out",
                    problem.table().place(row), column.name, column.text(row)));
  }
}

Rows Resampling::rearrange(const Problem& problem, const Rows& train, Random random) const {
  Rows positions(train.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (repeat_minority) {
    const std::vector<Rows> classes = positions_by_class(problem, train);
    const double largest = std::ranges::max(classes, {}, &Rows::size).size();
    for (const Rows& members : classes) {
      if (members.empty()) continue;
      for (long copies = std::lround(largest / members.size()); copies > 1; --copies) {
        positions.insert(positions.end(), members.begin(), members.end());
      }
    }
  }
  if (shuffle) random.shuffle(std::span(positions));
  return positions;
}

arma::vec Resampling::weights(const Problem& problem, const Rows& train) const {
  if (!has_weights()) return {};
  arma::vec weights(train.size(), arma::fill::ones);
  if (row_weights) {
    const Column& column = problem.table().use(*row_weights);
    std::ranges::transform(train, weights.begin(), [&](std::uint32_t row) { return column.values[row]; });
  }
  if (class_weights) {
    const std::vector<double> stated = stated_class_weights(*class_weights, problem.target());
    const std::vector<Rows> classes = positions_by_class(problem, train);
    for (std::size_t label = 0; label < classes.size(); ++label) {
      const arma::uvec members = arma::conv_to<arma::uvec>::from(classes[label]);
      weights(members) *= class_weights->is_map() ? stated[label] : 1 / arma::accu(weights(members));
    }
  }
  return weights / arma::mean(weights);
}

}  // namespace moviola

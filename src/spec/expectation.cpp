#include "spec/expectation.hpp"

#include <fmt/format.h>

#include <cmath>

namespace moviola {
namespace {

std::optional<Node> read_cells(Parameters& parameters, std::string_view key, std::string_view help) {
  auto cells = parameters.node(key, help);
  parameters.require(!cells || cells->is_map(), key, fmt::format("'{}' must be {{swept key: value}}", key));
  return cells;
}

/// Its numbers; the names of a mapping are left to the caller.
std::vector<double> read_published(const std::optional<Node>& value) {
  if (!value) return {};
  std::vector<Node> items = value->is_list() || value->is_map() ? value->items() : std::vector{*value};
  for (const auto& entry : value->entries()) items.push_back(entry.value);
  std::vector<double> numbers;
  numbers.reserve(items.size());
  for (const Node& item : items) {
    const std::optional<double> number = item.number();
    if (!number)
      throw InputError(item.location(), fmt::format("'value' takes numbers, not '{}'", item.flow()));
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

double Expectation::allowed_gap(double published) const {
  return tolerance.value_or(0) * (is_relative ? std::abs(published) : 1);
}

Expectation read_expectation(Parameters& parameters) {
  const Range share{.low = 0, .high = 1, .low_excluded = true};
  std::optional<Node> value;
  std::optional<double> relative_tolerance;
  Expectation expectation{
      .metric =
          parameters.name("metric", kRequired,
                          "A metric, a figure that the model reports, a tuned key, or a vector: the model's "
                          "(such as `weights`), its named `parameters` or their `standard_errors`, "
                          "`predictions`, or `labels` (predictions as `hits` counts them)."),
      .where = read_cells(parameters, "where",
                          "`{swept key: value or values}`: the cells to check. By default, all.")
                   .value_or(Node()),
      .over_mean = parameters.choice<bool>("over", {{"each", false}, {"mean", true}},
                                           "Check each matching cell, or their mean."),
      .ratio_to =
          read_cells(parameters, "ratio_to", "Check the ratio to this cell's figure, written like `where`."),
      .value = read_published(
          value = parameters.node(
              "value",
              "The published number or vector, or `{name: number}` for `parameters` and `standard_errors`.")),
      .tolerance = parameters.optional_real("tolerance", Range::at_least(0),
                                            "How far the summary may be from `value`."),
      .is_relative = (relative_tolerance = parameters.optional_real(
                          "relative_tolerance", Range::at_least(0),
                          "The same as a share of `value`: 0.01 is 1%, and 1e-9 about nine digits."))
                         .has_value(),
      .interval =
          parameters.optional_real("interval", share, "`value` lies in this central share of the repeats."),
      .below = parameters.optional_real("below", {}, "The summary is less than this."),
      .above = parameters.optional_real("above", {}, "The summary is more than this."),
      .beats = read_cells(parameters, "beats",
                          "The summary is better than that of these cells, written like `where`."),
      .share = parameters.optional_real(
          "share", share, "It must also hold in at least this share of the repeats, each on its own."),
      .differs =
          parameters.name("differs", "", "Why this does not reproduce. The check then fails if it holds.")
              .text,
      .source = parameters.name("source", "", "Where it is published.").text,
      .claim = parameters.name("claim", "", "The claim, in words.").text,
      .location = parameters.location()};
  if (relative_tolerance) expectation.tolerance = relative_tolerance;
  if (value) {
    for (const auto& entry : value->entries()) expectation.value_names.push_back(entry.key);
  }
  const auto has = [&](std::string_view key) { return parameters.has(key) ? 1 : 0; };
  parameters.require(has("value") + (has("below") | has("above")) + has("beats") == 1, "",
                     "an expectation needs just one of 'value', 'below' and/or 'above', or 'beats'");
  parameters.require(
      has("tolerance") + has("relative_tolerance") + has("interval") == (expectation.value.empty() ? 0 : 1) &&
          has("value") == (expectation.value.empty() ? 0 : 1),
      "value", "'value' goes with one of 'tolerance', 'relative_tolerance' or 'interval'");
  parameters.require(has("share") + has("interval") < 2, "share", "'share' does not go with 'interval'");
  parameters.require(has("ratio_to") + has("beats") < 2, "ratio_to", "'ratio_to' does not go with 'beats'");
  parameters.require(has("differs") == 0 || (!expectation.differs.empty() && expectation.differs != "false"),
                     "differs", "'differs' takes the reason");
  return expectation;
}

}  // namespace moviola

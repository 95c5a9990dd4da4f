#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/parameters.hpp"

namespace moviola {

/// An entry of `expect:`.
struct Expectation {
  Name metric;
  Node where;
  bool over_mean = false;
  std::optional<Node> ratio_to;
  std::vector<double> value;
  std::vector<Name> value_names;  ///< Empty, or the parameter that each value is of.
  std::optional<double> tolerance;
  bool is_relative = false;  ///< The tolerance is a share of the value.
  std::optional<double> interval;
  std::optional<double> below;
  std::optional<double> above;
  std::optional<Node> beats;
  std::optional<double> share;
  std::string differs;
  std::string source;
  std::string claim;
  Location location;

  /// How far a figure may be from this published value.
  [[nodiscard]] double allowed_gap(double published) const;
};

Expectation read_expectation(Parameters& parameters);

}  // namespace moviola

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
  std::optional<double> tolerance;
  std::optional<double> interval;
  std::optional<double> below;
  std::optional<double> above;
  std::optional<Node> beats;
  std::optional<double> share;
  std::string differs;
  std::string source;
  std::string claim;
  Location location;
};

Expectation read_expectation(Parameters& parameters);

}  // namespace moviola

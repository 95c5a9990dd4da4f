#pragma once

#include <limits>
#include <string>
#include <vector>

namespace moviola {

/// The numbers that a parameter accepts.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_excluded = false;
  bool high_excluded = false;

  static Range above(double low) { return {.low = low, .low_excluded = true}; }
  static Range at_least(double low) { return {.low = low}; }
  static Range between(double low, double high) { return {low, high}; }
  static Range inside(double low, double high) { return {low, high, true, true}; }

  [[nodiscard]] bool contains(double value) const;
  /// "above 0 and at most 1"; empty when any number will do.
  [[nodiscard]] std::string text() const;
};

/// What `runner describe`, the reference page and the JSON Schema know about a parameter.
struct Declaration {
  enum class Type { real, integer, flag, text, choice, component, group, any };

  std::string name;
  Type type = Type::any;
  std::string help;
  std::string default_text;  ///< Empty when there is no default.
  bool required = false;
  bool list = false;  ///< A list of `type`; one value stands for a list of one.
  Range range;
  std::vector<std::string> choices;
  std::string family;                ///< Of a component.
  std::vector<Declaration> members;  ///< Of a group.
};

struct ComponentDescription {
  std::string name;
  std::string help;
  std::vector<Declaration> parameters;
};

/// The components that can stand in one place, such as every model.
struct FamilyDescription {
  std::string name;
  std::string implied_type;  ///< Of a mapping without `type`; empty if `type` is required.
  std::vector<ComponentDescription> components;
};

}  // namespace moviola

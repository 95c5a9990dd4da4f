#pragma once

#include <optional>
#include <vector>

#include "core/parameters.hpp"
#include "data/table/table.hpp"

namespace moviola {

/// What one column must satisfy. A missing value satisfies only `present: false`.
struct RowCondition {
  Name column;
  std::vector<Name> one_of;
  std::optional<Name> above;
  std::optional<Name> below;
  std::optional<Name> at_least;
  std::optional<Name> at_most;
  bool present = true;
};

/// A value of the spec on the scale of a column of numbers or dates.
double comparable_value(const Column& column, const Name& value);

/// From `{column: value | [values] | {above, below, at_least, at_most, present}}`.
std::vector<RowCondition> read_conditions(const Node& mapping);

/// The rows that satisfy every condition. With `check_values`, a text value that no row has is an error,
/// since it is most likely misspelt.
std::vector<std::size_t> matching_rows(const Table& table, const std::vector<RowCondition>& conditions,
                                       bool check_values);

}  // namespace moviola

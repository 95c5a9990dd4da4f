#pragma once

#include <string>
#include <vector>

#include "evaluation/problem.hpp"

namespace moviola {

/// A problem's rows, parted by their values in some columns. A blank is a value too.
struct Subgroups {
  /// Throws InputError for an unknown column, or for too many subgroups.
  Subgroups(const Problem& problem, const std::vector<Name>& columns);

  std::vector<std::vector<std::string>> values;  ///< Of each subgroup, in order: a text for each column.
  Rows of_row;
};

}  // namespace moviola

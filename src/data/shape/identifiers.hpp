#pragma once

#include <string>
#include <utility>
#include <vector>

#include "data/table/table.hpp"

namespace moviola {

// Columns that name or count the rows say nothing about them, except that in a sorted file they give the
// target away. This is the one rule for them: they are no default features, and `runner init` leaves them
// out.

/// The columns that number each file's rows from 0 or 1, in any order, unless their name says that they are a
/// time or a rank. Ask before any row is filtered out.
std::vector<std::string> row_counters(const Table& table);

/// Each identifier but the target, with the reason in words that follow "since".
std::vector<std::pair<std::string, std::string>> find_identifiers(const Table& table, const Column& target,
                                                                  const std::vector<std::string>& counters);

}  // namespace moviola

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/parameters.hpp"
#include "data/table/table.hpp"

namespace moviola {

struct LagOptions {
  std::vector<Name> columns;
  int count = 1;
  std::optional<Name> by;
};

LagOptions read_lag_keys(Parameters& parameters);

/// "jump_lag2".
std::string lag_name(const std::string& column, int lag);

struct LaggedTable {
  Table table;
  std::vector<std::size_t> rows;  ///< Those of the first table that had enough rows before them.
};

/// Adds each column's values from the `count` rows before, in the table's order and within each group.
LaggedTable add_lags(const Table& table, const LagOptions& options);

}  // namespace moviola

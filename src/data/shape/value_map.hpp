#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/table/table.hpp"

namespace moviola {

/// Equal for two ways of writing one value: 15.60 and 15.6 (to 12 digits, as a spreadsheet's sums need), or
/// "Girl " and "girl".
std::string value_key(double number);
std::string value_key(std::string_view text);

/// One column's entry under `map:`.
struct ValueMap {
  struct Entry {
    Name from;
    std::optional<std::string> to;  ///< Empty for a missing value.
  };
  Name column;
  std::vector<Entry> entries;

  [[nodiscard]] bool from_numbers() const;
  [[nodiscard]] bool to_numbers() const;
};

/// A value that the map lacks becomes the column's fault.
Column map_values(const Column& column, const ValueMap& map, const RowOrigins& origins);

/// For new rows, which may hold the values from before the map or those from after it. `mapped` says which,
/// if that is known; if it is not, and the values fit both, the column has a fault. `final_name` is true of a
/// column that came under the name which `rename` gives it: it may then hold measurements between the map's
/// results.
Column map_new_values(const Column& column, const ValueMap& map, const RowOrigins& origins,
                      std::optional<bool> mapped, bool final_name);

}  // namespace moviola

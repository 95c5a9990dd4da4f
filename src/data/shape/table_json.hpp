#pragma once

#include "core/json.hpp"
#include "data/table/table.hpp"

namespace moviola {

/// A few rows, for a saved model: a list of `{name, kind, values}`, with null for a missing value.
Json table_to_json(const Table& table);
/// Throws unless each column has so many rows. `place` stands for their file in messages.
Table table_from_json(const Json& saved, std::size_t rows, const std::string& place);

}  // namespace moviola

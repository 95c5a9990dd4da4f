#pragma once

#include <vector>

#include "core/node.hpp"
#include "data/table/table.hpp"

namespace moviola {

/// Rows that a spec writes as mappings, such as `{year: 2008}`. Their columns are those of `like`, and of the
/// same kinds. Throws InputError, with the place, for any other column or value.
Table table_of_rows(const std::vector<Node>& rows, const Table& like);

}  // namespace moviola

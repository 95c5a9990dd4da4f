#pragma once

#include <string>
#include <string_view>

#include "data/table/table.hpp"

namespace moviola {

/// What becomes of values that differ only in letter case or closing punctuation. "Male" and "male." are one
/// category, and "AA", "Aa" and "aa" three, and only the user can tell.
enum class Twins { error, merge, keep };

/// The spelling that twins share: lower case, without closing punctuation.
std::string twin_key(std::string_view level);

/// Gives a text column that has twins a fault, unless it allows them.
void fault_twin_levels(Column& column, const RowOrigins& origins);

}  // namespace moviola

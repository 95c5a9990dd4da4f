#pragma once

#include "cli/init/table_facts.hpp"

namespace moviola {

/// The lines of a first spec from `model` on.
std::string starter_models(const TableFacts& facts);

}  // namespace moviola

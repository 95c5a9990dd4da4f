#pragma once

#include <string>
#include <vector>

#include "core/declaration.hpp"

namespace moviola {

// Views of the parameters' declarations.

std::vector<FamilyDescription> component_families();

/// For `runner describe`: an overview, or a component, family, metric or top-level key in full.
std::string describe(const std::string& topic);

/// docs/reference.md.
std::string reference_page();

/// docs/spec.schema.json, for editors.
std::string spec_schema();

}  // namespace moviola

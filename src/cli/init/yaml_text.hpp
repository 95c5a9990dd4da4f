#pragma once

#include <string>

#include "core/node.hpp"

namespace moviola {

/// Quoted unless YAML can only take it for the same text.
std::string yaml_scalar(std::string_view text);
std::string yaml_value(const Node& value);

}  // namespace moviola

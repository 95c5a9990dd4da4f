#pragma once

#include "core/node.hpp"

namespace moviola {

/// Parses one YAML document. It merges `<<`, and rejects repeated keys, a second document, and input past the
/// limits on size, nesting and alias expansion.
Node parse_yaml(SourceText source);

}  // namespace moviola

#pragma once

#include <nlohmann/json_fwd.hpp>

namespace moviola {

/// Keys keep the order in which they were written. Files that use one include <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

}  // namespace moviola

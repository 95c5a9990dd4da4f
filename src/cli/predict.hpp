#pragma once

#include <filesystem>

#include "core/node.hpp"

namespace moviola {

/// Writes the data's columns to standard output as CSV, then `prediction`, a classifier's `p_<class>` and, on
/// request, `prediction_sd`.
void predict_command(const std::filesystem::path& model, const std::filesystem::path& data,
                     const Node& reading, bool with_sd, bool allow_commands);

}  // namespace moviola

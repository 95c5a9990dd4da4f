#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/node.hpp"

namespace moviola {

// The commands about a data file. `reading` is the mapping of reading keys given with --set. Each writes its
// result to standard output, and throws InputError for wrong input.

void inspect_command(const std::vector<std::string>& data, const Node& reading);

/// Writes the spec to `out`, which must not exist; by default, NAME.yaml in the current folder.
void init_command(const std::vector<std::string>& data, const std::string& target, const Node& given,
                  const std::filesystem::path& out);

}  // namespace moviola

#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "core/limits.hpp"

namespace moviola {

/// Fetches an http or https URL into the file `to`. Throws InputError with the cause alone, leaving the
/// caller to name the URL and to remove what was written.
void download(const std::string& url, const std::filesystem::path& to,
              std::size_t most_bytes = kMaxDownloadBytes);

}  // namespace moviola

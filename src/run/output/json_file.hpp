#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/json.hpp"

namespace moviola {

/// Indented, with U+FFFD for any bytes of a path that are not UTF-8.
std::string json_text(const Json& json);

/// Parses the text of a file with "format" and "version" keys, and passes it to `read`. Whatever goes wrong
/// in either is thrown as an InputError that names the file.
void read_versioned_json(std::string_view text, const std::string& file, const std::string& format,
                         int latest_version, const std::function<void(const Json&)>& read);

}  // namespace moviola

#pragma once

#include <string>
#include <string_view>

namespace moviola::test {

/// SHA-256 in lower-case hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace moviola::test

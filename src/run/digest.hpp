#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace moviola {

/// A 128-bit hash (XXH3). That of a cell covers all that its runs' results depend on.
using Digest = std::array<std::uint64_t, 2>;

Digest digest_of(std::string_view bytes);
Digest digest_of(const Digest& first, const Digest& second);

}  // namespace moviola

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace moviola {

/// A bit for each byte of `text`, the lowest first, set where it is the separator, CR or LF. The bit after
/// the last byte is set too. A space stands for tabs as well.
void mark_field_ends(std::string_view text, char separator, std::vector<std::uint64_t>& bits);

}  // namespace moviola

#pragma once

#include <cstddef>

namespace moviola {

/// For new memory that is about to be filled. A page fault for every 512 numbers costs as much as parsing
/// them, so the pages are asked for in bulk: huge ones, or all at once where the block is too short for
/// those. It is only advice, and may be refused.
void map_pages(void* start, std::size_t bytes);

}  // namespace moviola

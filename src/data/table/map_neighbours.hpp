#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace moviola {

using MemoryBlock = std::span<std::byte>;

/// Makes room in a vector or a string, and returns that room.
MemoryBlock reserved(auto& values, std::size_t count) {
  values.reserve(count);
  return std::as_writable_bytes(std::span(values.data(), values.capacity()));
}

/// map_pages for many blocks, such as a table's columns. Each may be too short for a huge page, but those
/// that were allocated together lie side by side, and can share them.
void map_neighbours(std::vector<MemoryBlock> blocks);

}  // namespace moviola

#include "data/table/map_neighbours.hpp"

#include <linux/mman.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "core/limits.hpp"
#include "data/table/map_pages.hpp"

namespace moviola {
namespace {

void map_stretch(void* start, std::size_t bytes, std::size_t page) {
  map_pages(start, bytes);
  // The allocator has written between the blocks, and a huge page that has been begun in small ones is made
  // only on request.
  if (bytes >= 4 * kMiB && std::align(page, page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % page, MADV_COLLAPSE);
}

}  // namespace

void map_neighbours(std::vector<MemoryBlock> blocks) {
  const auto page = static_cast<std::size_t>(getpagesize());
  const auto address = [](MemoryBlock block) { return reinterpret_cast<std::uintptr_t>(block.data()); };
  std::ranges::sort(blocks, {}, address);
  for (auto first = blocks.begin(); first != blocks.end();) {
    auto last = std::adjacent_find(first, blocks.end(), [&](MemoryBlock one, MemoryBlock next) {
      return address(next) > address(one) + one.size() + 2 * page;
    });
    if (last == blocks.end()) --last;
    map_stretch(first->data(), address(*last) + last->size() - address(*first), page);
    first = last + 1;
  }
}

}  // namespace moviola

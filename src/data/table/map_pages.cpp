#include "data/table/map_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

#include "core/limits.hpp"

namespace moviola {

void map_pages(void* start, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(getpagesize());
  if (std::align(page, page, start, bytes) == nullptr) return;
  madvise(start, bytes - bytes % page, bytes >= 4 * kMiB ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
}

}  // namespace moviola

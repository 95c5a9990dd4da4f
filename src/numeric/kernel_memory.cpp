#include "numeric/kernel_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "core/limits.hpp"

namespace moviola {
namespace {

struct SpareKernelBlock {
  std::unique_ptr<void, void (*)(void*)> memory{nullptr, std::free};
  std::size_t bytes = 0;
};

thread_local std::array<SpareKernelBlock, 4> spare_kernel_blocks;

}  // namespace

KernelMemory::KernelMemory(std::size_t bytes, Use use) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = 2 * kMiB;
  const bool is_large = bytes >= kHugePage * 3 / 4;
  const std::size_t unit = is_large ? kHugePage : kCacheLine;
  bytes = (std::max<std::size_t>(bytes, 1) + unit - 1) / unit * unit;
  const bool is_reusable = is_large && use == Use::by_one_fit;
  if (is_reusable) {
    for (SpareKernelBlock& spare : spare_kernel_blocks) {
      if (!spare.memory || spare.bytes < bytes || spare.bytes > 2 * bytes) continue;
      block_ = {spare.memory.release(), Release{spare.bytes}};
      return;
    }
    spare_kernel_blocks = {};  // So that what is kept never adds to a fit of another size.
  }
  block_ = {std::aligned_alloc(unit, bytes), Release{is_reusable ? bytes : 0}};
  if (!block_) throw std::bad_alloc();
  if (is_large) madvise(block_.get(), bytes, MADV_HUGEPAGE);
}

void KernelMemory::Release::operator()(void* memory) const {
  if (reusable_bytes == 0) return std::free(memory);
  for (SpareKernelBlock& spare : spare_kernel_blocks) {
    if (spare.memory) continue;
    madvise(memory, reusable_bytes, MADV_FREE);  // The system may take the pages back if it runs short.
    spare.memory.reset(memory);
    spare.bytes = reusable_bytes;
    return;
  }
  std::free(memory);
}

}  // namespace moviola

#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <vector>

namespace moviola {

/// Doubles in a cache line, which is also the widest vector that the kernels use.
inline constexpr std::size_t kLineDoubles = 8;

/// Starts on a cache line. Armadillo's memory does not, which halves the speed of 512-bit loads.
using AlignedVector =
    std::vector<double, boost::alignment::aligned_allocator<double, kLineDoubles * sizeof(double)>>;

constexpr std::size_t pad_to_lines(std::size_t count) {
  return (count + kLineDoubles - 1) / kLineDoubles * kLineDoubles;
}

}  // namespace moviola

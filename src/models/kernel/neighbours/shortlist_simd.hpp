#pragma once

#include <cstddef>

namespace moviola {

/// A shortlist's length is a multiple of this.
inline constexpr std::size_t kShortlistStep = 32;

/// The nearest rows so far, in order of distance and then of row. Each array has an entry before its first,
/// where the distance is below zero. Rows are numbered by doubles, so that one mask serves both.
struct Shortlist {
  double* distances;
  double* rows;
  std::size_t length;
};

/// Puts each of `count` candidates in its place, if it has one. Their distances are read up to a whole panel.
void admit_to_shortlist(const Shortlist& list, const double* distances, const double* rows,
                        std::size_t count);

}  // namespace moviola

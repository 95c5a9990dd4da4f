#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <vector>

namespace moviola {

/// Rows in single precision, which rule out nearly all that are not a query's neighbours at a quarter of the
/// cost of their distances.
///
/// With both centred and scaled, the score of a row r for a query q is (1 - doubt) |r|^2 - 2 q.r: its squared
/// distance less |q|^2, and a little less. Rounding moves a score by under doubt (|r|^2 + |q|^2).
struct RoughRows {
  static constexpr std::size_t kPanel = 64;

  /// Each point is `width` adjacent numbers, and there is at least one.
  RoughRows(const double* points, std::size_t count, std::size_t width);

  /// Writes -2 q, with `step` between its numbers, and gives |q|^2. For a query that single precision cannot
  /// hold they are zeros and infinity, which rule nothing out.
  double prepare(const double* query, float* out, std::size_t step) const;

  /// If some rows score at most `score`, no row that is as near as one of them scores more than this. It is
  /// finite.
  [[nodiscard]] float reach(float score, double query_squares) const;

  std::size_t inputs;
  double doubt;
  std::vector<double> centre;
  double scale = 1;
  /// For each kPanel rows: their (1 - doubt) |r|^2, their first input, their second... Rows past the last
  /// score infinity.
  std::vector<float, boost::alignment::aligned_allocator<float, 64>> panels;
};

}  // namespace moviola

#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "models/model.hpp"

namespace moviola::trees {

/// The ranks on the two sides of a split. If only missing values are above it, `above` is theirs.
struct RankGap {
  std::uint32_t below = 0;
  std::uint32_t above = 0;
};

/// An input with each value replaced by its place in order, which is all that a split needs.
struct RankedInput {
  static constexpr std::uint32_t kMissing = 0;

  Rows ranks;                  ///< One for each row. Values count from 1.
  std::vector<double> values;  ///< By rank.
  bool is_category = false;
  bool has_missing = false;

  /// Halfway, but below the upper value even if the two are neighbouring doubles.
  [[nodiscard]] double threshold_in(RankGap gap) const {
    if (gap.above == kMissing) return std::numeric_limits<double>::max();
    const double middle = values[gap.below] / 2 + values[gap.above] / 2;
    return middle < values[gap.above] ? middle : values[gap.below];
  }
};
using RankedInputs = std::vector<RankedInput>;

/// Sorted once for all the fits on these samples.
std::shared_ptr<const RankedInputs> ranked_inputs(const Samples& samples);

}  // namespace moviola::trees

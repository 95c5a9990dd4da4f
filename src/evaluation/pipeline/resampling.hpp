#pragma once

#include <optional>

#include "core/parameters.hpp"
#include "evaluation/problem.hpp"

namespace moviola {

/// How often, in what order and with what weight a model sees each training row.
struct Resampling {
  bool repeat_minority = false;
  bool shuffle = false;
  std::optional<Node> class_weights;  ///< `balanced`, or a mapping.
  std::optional<Name> row_weights;

  [[nodiscard]] bool rearranges() const { return repeat_minority || shuffle; }
  [[nodiscard]] bool has_weights() const { return class_weights || row_weights; }
  /// Throws InputError for a class or a weight that is wrong.
  void check(const Problem& problem) const;
  /// Positions in `train`.
  [[nodiscard]] Rows rearrange(const Problem& problem, const Rows& train, Random random) const;
  /// With a mean of 1; empty if the spec gives none.
  [[nodiscard]] arma::vec weights(const Problem& problem, const Rows& train) const;
};

/// Reads `resample`, `shuffle`, `class_weights` and `row_weights`.
Resampling read_resampling(Parameters& parameters);

}  // namespace moviola

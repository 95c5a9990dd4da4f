#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "evaluation/inference/estimate.hpp"
#include "evaluation/metrics/tally.hpp"

namespace moviola {

// Each of these adds one repeat to an estimate's influence, by scoring it without each block in turn.

/// A repeat's sums, arranged once for all the metrics that follow from them.
class LeftOutTallies {
 public:
  explicit LeftOutTallies(std::span<const Tally, kMostBlocks> by_block);
  void add_to(Estimate& estimate, const Metric& metric) const;

 private:
  std::array<Tally, kMostBlocks> without_;
  Tally whole_;
  ByBlock rows_{};
};

/// `block` has an entry for each row.
void add_left_out_rows(Estimate& estimate, const Metric& metric, const ScoredRows& rows,
                       const arma::uvec& block);

}  // namespace moviola

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "numeric/folds.hpp"

namespace moviola {

inline constexpr std::size_t kMostBlocks = 30;

/// A design's rows, dealt into a few blocks that are independent of each other, or nearly so. How a figure
/// changes without each block shows how much it owes to the luck of the rows. A group, or a row and its
/// copies, is in one block, and rows in time order are in blocks of consecutive dates.
struct Blocks {
  std::vector<std::uint8_t> of_row;  ///< By row of the table. Empty if the test rows are training rows.
  /// For each block, the fold of the first repeat that tests it. Many folds share a number, as they do a
  /// block.
  std::vector<std::uint8_t> fold;
  bool in_time_order = false;
  bool redealt = false;  ///< Each repeat tests the same rows, in new folds.
  /// The first so many repeats are scored by block. More would test the same rows again.
  std::uint32_t repeats = 0;
  /// From 0 to 1: how far the rows that test one run are those that train the others.
  double reuse = 0;
  double train_to_test = 0;  ///< Of a run's rows.
  double test_sets = 1;      ///< Repeated holdouts tell as much as so many that do not overlap.
  std::size_t units = 0;     ///< The rows, groups or dates that are tested.
  double units_per_row = 1;  ///< Below 1 with groups or copies.

  [[nodiscard]] std::size_t count() const { return fold.size(); }
};

struct SplitPlan {
  const Partition& first;  ///< Of the first repeat.
  std::uint32_t repeats = 1;
  bool varies = false;  ///< From repeat to repeat.
  bool in_time_order = false;
};

/// `identity` is that of the rows `used`, which may train or be tested, among the `table_rows` that folds
/// count in.
Blocks deal_blocks(const RowIdentity& identity, std::size_t table_rows, const Rows& used,
                   const SplitPlan& split, Random random);

}  // namespace moviola

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evaluation/predictor.hpp"
#include "evaluation/record.hpp"
#include "evaluation/tuning/tuning.hpp"

namespace moviola {

/// The data and splits that cells share, so that their comparisons are paired.
struct Design {
  std::shared_ptr<Problem> problem;
  SplitPtr split;
  std::uint64_t seed = 0;
  std::uint32_t repeats = 0;
  Partition first_partition;  ///< Of the first repeat.
  Memo memo;
  std::stop_token stop;

  [[nodiscard]] std::size_t folds() const { return first_partition.test_sizes.size(); }
  [[nodiscard]] std::size_t runs() const { return repeats * folds(); }
  [[nodiscard]] Partition partition(std::size_t repeat) const;
};

/// Trains and tests one cell of the grid. Every random stream comes from the seed, the repeat, the fold and
/// the cell's `identity`, and never from its position or its worker.
class Trial {
 public:
  /// `folds_recur` says that other cells prepare the same folds, which are then worth keeping.
  Trial(const Design& setting, Learner learner, const std::string& identity, bool folds_recur);

  /// Runs count through the folds of each repeat in turn. A failure is recorded, not thrown.
  RunRecord run(std::uint32_t run, bool with_detail);
  /// Tunes and trains on all rows. Throws FitError.
  Predictor fit_all_rows(std::string& cap_reached) const;

 private:
  void fill(RunRecord& record, bool with_detail);
  const Partition& partition(std::size_t repeat);

  const Design& setting_;
  Learner learner_;
  std::optional<Pipeline> settled_;  ///< When nothing is tuned.
  Random model_stream_;
  bool folds_recur_;
  Memo unshared_;
  std::size_t partition_repeat_ = 0;
  Partition partition_;
};

}  // namespace moviola

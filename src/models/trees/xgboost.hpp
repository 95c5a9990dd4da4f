#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "models/trees/ranked_inputs.hpp"
#include "models/trees/tree.hpp"

namespace moviola::trees {

/// By XGBoost's names.
using BoosterSettings = std::map<std::string, std::string>;

/// Some training rows in XGBoost's binned form. Threads may share it.
///
/// XGBoost works in single precision, so it is given the inputs' ranks, and the target as
/// (y - origin) / unit. It keeps a booster's state in thread-local storage, so none outlives a call.
class BinnedRows {
 public:
  struct Target {
    double origin = 0;
    double unit = 1;
  };

  BinnedRows(Rows rows, Target target) : rows_(std::move(rows)), target_(target) {}

  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  /// Boosts so many rounds on from `margins`, which has a column for each row and is brought up to date.
  /// Returns the new trees, in the data's own units. `samples` and "max_bin" are the same in every call.
  std::vector<Tree> boost(const Samples& samples, const RankedInputs& inputs, const BoosterSettings& settings,
                          int rounds, arma::fmat& margins) const;

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;

  /// A matrix serves one booster at a time, so another is made when all are in use.
  [[nodiscard]] Handle borrow_matrix(const Samples& samples, const RankedInputs& inputs) const;

  Rows rows_;
  Target target_;
  mutable std::mutex mutex_;
  mutable std::vector<Handle> idle_matrices_;
};

}  // namespace moviola::trees

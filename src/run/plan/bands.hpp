#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/memo.hpp"

namespace moviola {

/// Cells that prepare the same large folds. They are trained fold by fold, so that each fold is prepared
/// once, is still in the cache for the next cell, and need not be kept afterwards.
class Band {
 public:
  /// `kept_folds` is how many of the first runs are to keep their folds for good, for the report.
  Band(std::vector<std::uint32_t> cells, std::size_t fold_bytes, std::size_t kept_folds);

  /// Whether so many folds of this size gain by a band.
  static bool pays(std::size_t fold_bytes, std::size_t folds);
  /// What a memo needs for them, and for the work that models share on them.
  static std::size_t budget(std::size_t fold_bytes, std::size_t folds);

  [[nodiscard]] const std::vector<std::uint32_t>& cells() const { return cells_; }
  /// For the fold of this run. The threads that hold it share it.
  [[nodiscard]] std::shared_ptr<const Memo> memo(std::uint32_t run) const;

 private:
  std::vector<std::uint32_t> cells_;
  std::size_t fold_bytes_;
  std::size_t kept_folds_;
  std::shared_ptr<const Memo> kept_;
  mutable std::mutex mutex_;
  mutable std::map<std::uint32_t, std::weak_ptr<const Memo>> in_use_;
};

}  // namespace moviola

#include "run/plan/bands.hpp"

#include "core/limits.hpp"

namespace moviola {

Band::Band(std::vector<std::uint32_t> cells, std::size_t fold_bytes, std::size_t kept_folds)
    : cells_(std::move(cells)),
      fold_bytes_(fold_bytes),
      kept_folds_(kept_folds),
      kept_(std::make_shared<const Memo>(budget(fold_bytes, kept_folds))) {}

bool Band::pays(std::size_t fold_bytes, std::size_t folds) {
  // Going from cell to cell costs a few microseconds, which is much for a run on a smaller fold.
  return fold_bytes >= kMiB / 8 && fold_bytes * folds >= 4 * kMiB;
}

std::size_t Band::budget(std::size_t fold_bytes, std::size_t folds) {
  return 128 * kMiB + 3 * fold_bytes * folds;
}

std::shared_ptr<const Memo> Band::memo(std::uint32_t run) const {
  if (run < kept_folds_) return kept_;
  const std::scoped_lock lock(mutex_);
  std::erase_if(in_use_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Memo> memo = in_use_[run].lock();
  if (!memo) in_use_[run] = memo = std::make_shared<const Memo>(budget(fold_bytes_, 1));
  return memo;
}

}  // namespace moviola

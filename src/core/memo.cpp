#include "core/memo.hpp"

namespace moviola {

Memo::Memo(std::size_t budget_bytes) : shelf_(std::make_unique<Shelf>()) {
  shelf_->free_bytes = std::make_shared<std::atomic<std::ptrdiff_t>>(budget_bytes);
}

Memo Memo::nested() const {
  Memo memo;
  memo.shelf_->free_bytes = shelf_->free_bytes;
  return memo;
}

Memo::Value Memo::find_or_compute(const Key& key, std::size_t bytes,
                                  const std::function<Value()>& compute) const {
  constexpr std::size_t kBookkeepingBytes = 256;
  const auto cost = static_cast<std::ptrdiff_t>(bytes + key.second.size() + kBookkeepingBytes);
  Slot* slot = nullptr;
  {
    const std::scoped_lock lock(shelf_->mutex);
    if (const auto found = shelf_->slots.find(key); found != shelf_->slots.end()) {
      slot = &found->second;
    } else if (cost <= *shelf_->free_bytes) {
      *shelf_->free_bytes -= cost;
      shelf_->used_bytes += cost;
      slot = &shelf_->slots[key];
    }
  }
  if (slot == nullptr) return compute();
  const std::scoped_lock lock(slot->computing);
  if (!slot->value) slot->value = compute();
  return slot->value;
}

}  // namespace moviola

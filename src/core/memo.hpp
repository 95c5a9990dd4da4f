#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <typeindex>
#include <unordered_map>

namespace moviola {

/// Keeps work that runs share (folds, distances, factorisations) within a budget of bytes. Past the budget a
/// value is computed each time, so results never depend on what was kept. Safe to use from several threads.
class Memo {
 public:
  /// Keeps nothing.
  Memo() : Memo(0) {}
  explicit Memo(std::size_t budget_bytes);

  /// An empty memo that draws on this one's budget.
  [[nodiscard]] Memo nested() const;

  /// The value under `key`, from `compute()` the first time. `bytes` is about its size. Each type has
  /// keys of its own, so two models that choose the same word do not meet.
  template <class T, class Compute>
  std::shared_ptr<const T> get(std::string key, std::size_t bytes, Compute&& compute) const {
    return std::static_pointer_cast<const T>(find_or_compute(
        {typeid(T), std::move(key)}, bytes, [&] { return std::make_shared<const T>(compute()); }));
  }

 private:
  using Value = std::shared_ptr<const void>;
  using Key = std::pair<std::type_index, std::string>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const { return std::hash<std::string>()(key.second); }
  };
  struct Slot {
    std::mutex computing;
    Value value;
  };
  struct Shelf {
    ~Shelf() { *free_bytes += used_bytes; }
    std::shared_ptr<std::atomic<std::ptrdiff_t>> free_bytes;
    std::ptrdiff_t used_bytes = 0;
    std::mutex mutex;
    std::unordered_map<Key, Slot, KeyHash> slots;
  };

  Value find_or_compute(const Key& key, std::size_t bytes, const std::function<Value()>& compute) const;

  std::unique_ptr<Shelf> shelf_;
};

}  // namespace moviola

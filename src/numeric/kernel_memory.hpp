#pragma once

#include <cstddef>
#include <memory>

namespace moviola {

/// Room for kernel values, from the start of a cache line. It is not cleared, so a part that is never wanted
/// takes no memory.
///
/// Getting a page from the system takes longer than computing its values. So a large block asks for huge
/// pages, and when one fit is done with a block, the thread's next fit may have it.
class KernelMemory {
 public:
  enum class Use { by_one_fit, shared };

  KernelMemory() = default;
  KernelMemory(std::size_t bytes, Use use);

  template <class Number>
  [[nodiscard]] Number* as() const {
    return static_cast<Number*>(block_.get());
  }

 private:
  struct Release {
    std::size_t reusable_bytes;
    void operator()(void* memory) const;
  };
  std::unique_ptr<void, Release> block_{nullptr, Release{0}};
};

}  // namespace moviola

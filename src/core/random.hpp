#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <utility>

namespace moviola {

/// A random stream that is the same on every platform: SplitMix64 (Steele, Lea and Flood 2014). Its state is
/// one word, so deriving a stream for each run costs nothing.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// An independent stream, named by a number or a text. This one does not advance.
  [[nodiscard]] Random child(std::uint64_t name) const {
    return Random(mix(mix(state_) + mix(name + kStep)));
  }
  [[nodiscard]] Random child(std::string_view name) const;

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return mix(state_ += kStep); }

  /// In [low, high).
  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>((*this)() >> 11U) * 0x1p-53;
  }
  double normal();

  /// In [0, count), by multiplication (Lemire 2019); the bias is below count / 2^64.
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>((static_cast<__uint128_t>((*this)()) * count) >> 64U);
  }

  /// Fisher-Yates, since std::shuffle differs between standard libraries.
  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t mix(std::uint64_t word) {
    word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27U)) * 0x94d049bb133111eb;
    return word ^ (word >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace moviola

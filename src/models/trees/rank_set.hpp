#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace moviola::trees {

/// Puts a node's ranks in order without a comparison: they are marked in a bitmap, and its words that are not
/// zero in a second one.
class RankSet {
 public:
  explicit RankSet(std::size_t ranks = 0) : bits_(ranks / kBits + 1), words_(bits_.size() / kBits + 1) {}

  void insert(std::uint32_t rank) {
    bits_[rank / kBits] |= std::uint64_t{1} << (rank % kBits);
    words_[rank / kBits / kBits] |= std::uint64_t{1} << (rank / kBits % kBits);
  }

  /// Empties the set, all of which is below `limit`, into `out`, which has room for one more. Returns the
  /// end.
  std::uint32_t* drain(std::size_t limit, std::uint32_t* out) {
    for (std::size_t block = 0; block * kBits * kBits < limit; ++block) {
      for (std::uint64_t words = std::exchange(words_[block], 0); words != 0; words &= words - 1) {
        const std::size_t word = block * kBits + std::countr_zero(words);
        std::uint64_t bits = std::exchange(bits_[word], 0);
        // Two at a time, the second whether it is there or not: the loop's end is then mostly predicted.
        do {
          *out++ = word * kBits + std::countr_zero(bits);
          bits &= bits - 1;
          *out = word * kBits + std::countr_zero(bits | std::uint64_t{1} << (kBits - 1));
          out += bits != 0 ? 1 : 0;
          bits &= bits - 1;
        } while (bits != 0);
      }
    }
    return out;
  }

 private:
  static constexpr std::size_t kBits = 64;

  std::vector<std::uint64_t> bits_;
  std::vector<std::uint64_t> words_;
};

}  // namespace moviola::trees

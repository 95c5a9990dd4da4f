#pragma once

#include <string>
#include <vector>

namespace moviola::football {

/// A club's name as its words, since spellings mostly add, drop or shorten whole words.
class ClubName {
 public:
  explicit ClubName(const std::string& name);

  /// From 0, if no telling word is shared, to 2: the share of each name's words that the other has.
  [[nodiscard]] double likeness(const ClubName& other) const;
  /// All of one name is in the other, and is at least half of it.
  static constexpr double kNamesakes = 1.5;

 private:
  [[nodiscard]] double share_in(const ClubName& other) const;

  std::vector<std::string> words_;
};

}  // namespace moviola::football

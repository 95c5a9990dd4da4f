#include "football/files/likeness.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "football/roster.hpp"

namespace moviola::football {
namespace {

/// Words that many clubs have, and that sources add or leave out at will.
bool is_common_word(std::string_view word) {
  constexpr std::array<std::string_view, 24> kCommon{
      "ac", "afc", "as",   "cd", "cf", "city", "club", "de", "fc",  "fk",   "if",  "la",
      "rc", "rcd", "real", "sc", "sd", "sk",   "sv",   "ud", "utd", "town", "the", "united"};
  return std::ranges::find(kCommon, word) != kCommon.end();
}

/// 1 for the same word, one cut short, or a slip of a letter or two; half for initials such as "Sp".
double word_likeness(std::string_view first, std::string_view second) {
  if (first.size() > second.size()) std::swap(first, second);
  const std::size_t front = std::ranges::mismatch(first, second).in1 - first.begin();
  if (front == second.size() || (front == first.size() && front >= 3)) return 1;
  const std::size_t back =
      std::mismatch(first.rbegin(), first.rend(), second.rbegin()).first - first.rbegin();
  const std::size_t slips = second.size() >= 7 ? 2 : second.size() >= 4 ? 1 : 0;
  if (slips > 0 && front + back + slips >= second.size()) return 1;
  return first.size() <= 3 && front >= 2 ? 0.5 : 0;
}

}  // namespace

ClubName::ClubName(const std::string& name) {
  constexpr std::size_t kMostWords = 8;
  boost::split(words_, plain_name(name), boost::is_any_of(" .-/'()"));
  std::erase(words_, "");
  words_.resize(std::min(words_.size(), kMostWords));
}

double ClubName::share_in(const ClubName& other) const {
  constexpr double kCommonWeight = 0.2;
  double found = 0;
  double all = 0;
  bool telling = false;
  for (const std::string& word : words_) {
    double best = 0;
    for (const std::string& theirs : other.words_) best = std::max(best, word_likeness(word, theirs));
    const bool common = is_common_word(word);
    telling |= best == 1 && !common;
    found += best * (common ? kCommonWeight : 1);
    all += common ? kCommonWeight : 1;
  }
  return telling ? found / all : 0;
}

double ClubName::likeness(const ClubName& other) const {
  const double own = share_in(other);
  return own > 0 ? own + other.share_in(*this) : 0;
}

}  // namespace moviola::football

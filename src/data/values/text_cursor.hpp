#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace moviola {

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Reads a short text from the left.
struct TextCursor {
  std::string_view rest;

  /// Moves past the first of `words` that comes next.
  bool skip(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
      // The first byte nearly always tells, without a call to compare the rest.
      if (!word.empty() && !(rest.starts_with(word.front()) && rest.starts_with(word))) continue;
      rest.remove_prefix(word.size());
      return true;
    }
    return false;
  }

  template <class Predicate>
  std::string_view take_while(Predicate wanted) {
    const std::string_view taken(rest.begin(), std::ranges::find_if_not(rest, wanted));
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::string_view digits() { return take_while(is_digit); }
};

/// Of up to nine digits; -1 for none or more.
inline int digits_value(std::string_view digits) {
  if (digits.empty() || digits.size() > 9) return -1;
  int value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

}  // namespace moviola

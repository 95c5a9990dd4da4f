#include "data/values/twin_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "data/values/field_text.hpp"

namespace moviola {

std::string twin_key(std::string_view level) {
  const std::string folded = fold_field(level);
  std::string_view key = folded;
  for (std::size_t before = 0; before != key.size();) {
    before = key.size();
    for (const std::string_view sign : {".", ",", ";", ":", "!", "?", "。", "、", " "}) {
      if (key.size() > sign.size() && key.ends_with(sign)) key.remove_suffix(sign.size());
    }
  }
  return std::string(key.empty() ? level : key);
}

void fault_twin_levels(Column& column, const RowOrigins& origins) {
  constexpr std::size_t kMostCategories = 10'000;  // More are identifiers or remarks.
  if (column.twins_allowed || !column.fault.empty() || column.levels.size() > kMostCategories) return;
  std::unordered_map<std::string, std::string_view> by_key;
  for (std::size_t level = 0; level < column.levels.size(); ++level) {
    const auto [twin, alone] = by_key.emplace(twin_key(column.levels[level]), column.levels[level]);
    if (alone) continue;
    const auto row = std::ranges::find(column.values, static_cast<double>(level));
    if (row == column.values.end()) continue;
    column.fault = fmt::format(
        "{0}: column '{1}' has both '{2}' and '{3}'; set `spellings: {{{1}: merge}}` if they are one value, "
        "or "
        "`spellings: {{{1}: keep}}` if they are two",
        origins.place(row - column.values.begin()), column.name, excerpt(twin->second),
        excerpt(column.levels[level]));
    return;
  }
}

}  // namespace moviola

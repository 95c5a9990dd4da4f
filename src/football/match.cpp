#include "football/match.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "data/values/dates.hpp"

namespace moviola::football {

std::size_t Roster::add(const std::string& name) {
  const auto [entry, added] = positions_.emplace(fold_name(name), names_.size());
  if (added) names_.push_back(name);
  return entry->second;
}

std::optional<std::size_t> Roster::find(std::string_view name) const {
  const auto found = positions_.find(fold_name(name));
  if (found == positions_.end()) return std::nullopt;
  return found->second;
}

std::size_t Roster::require(std::string_view name, std::string_view kind, std::string_view place) const {
  if (const auto position = find(name)) return *position;
  throw InputError(fmt::format("{}: {}", place, unknown_name(kind, name, names_)));
}

double SeasonClock::season_on(double later_date) const {
  constexpr double kShortestBreak = 25;
  const CalendarDate day = calendar_date(later_date);
  const double by_calendar = day.month < 7 ? day.year - 1 : day.year;
  if (std::isnan(date)) return by_calendar;
  return later_date - date < kShortestBreak ? season : std::max(season, by_calendar);
}

}  // namespace moviola::football

#include "football/match.hpp"

#include <algorithm>

#include "data/values/dates.hpp"

namespace moviola::football {

double monday_of(double date) { return std::isnan(date) ? date : date - weekday_of(date); }

std::vector<std::string> quiniela_scores() {
  std::vector<std::string> scores;
  for (const char home : kQuinielaGoals) {
    for (const char away : kQuinielaGoals) scores.push_back({home, '-', away});
  }
  return scores;
}

std::vector<std::string> texts_of(const std::vector<Name>& names) {
  std::vector<std::string> texts(names.size());
  std::ranges::transform(names, texts.begin(), &Name::text);
  return texts;
}

double SeasonClock::season_on(double later_date) const {
  constexpr double kShortestBreak = 25;
  const CalendarDate day = calendar_date(later_date);
  const double by_calendar = day.month < 7 ? day.year - 1 : day.year;
  if (std::isnan(date)) return by_calendar;
  return later_date - date < kShortestBreak ? season : std::max(season, by_calendar);
}

}  // namespace moviola::football

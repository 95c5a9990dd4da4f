#include "invented_league.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <numeric>
#include <vector>

#include "core/random.hpp"
#include "data/values/dates.hpp"

namespace moviola::test {

std::string invented_league(const std::string& altered_from) {
  std::string csv =
      "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,B365H,B365D,B365A,B365>2.5,B365<2.5\n";
  std::vector<std::size_t> teams(12);
  std::iota(teams.begin(), teams.end(), 0);
  std::uint64_t matches = 0;
  for (int season = 2001; season <= 2004; ++season) {
    const double first = *days_since_1970({season, 9, 1});
    for (int round = 0; round < 10; ++round) {
      for (int game = 0; game < 6; ++game) {
        // The circle method: the sixth team stays, and the others turn.
        const int top = game < 3 ? 0 : 6;
        std::size_t home = teams[top + (round + game % 3) % 5];
        std::size_t away = teams[top + (game % 3 == 0 ? 5 : (round + 5 - game % 3) % 5)];
        if (round >= 5) std::swap(home, away);
        const double day = first + (12 - weekday_of(first)) % 7 + 14 * round + game % 2;
        const CalendarDate date = calendar_date(day);
        Random play = Random(++matches).child(format_date(day) >= altered_from ? "other" : "play");
        Random prices = Random(matches).child(format_date(day) >= altered_from ? "other" : "prices");
        const std::array counts{play.below(3 + away / 4), play.below(2 + home / 4), 9 + play.below(9),
                                9 + play.below(9),        4 + play.below(5),        4 + play.below(5)};
        const double home_chance = prices.uniform(0.3, 0.55);
        const double over_chance = prices.uniform(0.4, 0.6);
        const std::array odds{0.95 / home_chance, 0.95 / 0.27, 0.95 / (0.73 - home_chance),
                              0.95 / over_chance, 0.95 / (1 - over_chance)};
        csv += fmt::format("D{},{:02}/{:02}/{},Team {},Team {},{},{:.2f}\n", 1 + top / 6, date.day,
                           date.month, date.year, home, away, fmt::join(counts, ","), fmt::join(odds, ","));
      }
    }
    std::swap(teams[5], teams[6]);
  }
  return csv;
}

}  // namespace moviola::test

#include "football/ratings/market.hpp"

#include "football/prices.hpp"
#include "invented_league.hpp"
#include "matches_fixture.hpp"

namespace moviola::test {
namespace {

using football::GoalRates;
using football::Match;

/// A goalless match with fair odds.
Match priced_match(const football::Fixture& fixture, const GoalRates& rates) {
  Match match{fixture};
  match.counts[football::kGoals] = {0, 0};
  std::ranges::transform(rates.result_chances(), match.odds.begin(),
                         [](double chance) { return 1 / chance; });
  const double few = 1 - football::goal_chances(rates.home + rates.away, 3).back();
  match.goal_odds = {1 / (1 - few), 1 / few};
  return match;
}

TEST(Prices, GiveBackTheGoalsThatMadeThem) {
  for (const auto& [home, away] :
       {std::pair(1.4, 1.1), std::pair(4.2, 0.5), std::pair(0.6, 2.6), std::pair(0.8, 0.7)}) {
    Match match = priced_match({}, {home, away, football::kUsualRho});
    for (int pass = 0; pass < 2; ++pass) {
      const GoalRates found = football::priced_goals(match).value_or(GoalRates());
      EXPECT_NEAR(found.home, home, 2e-3);
      EXPECT_NEAR(found.away, away, 2e-3);
      match.goal_odds.fill(kMissing);
    }
    match.odds = {25, 33, 28};  // The decimal marks are lost.
    EXPECT_FALSE(football::priced_goals(match));
  }
}

TEST(MarketRatings, FindTheStrengthsBehindThePricesOrElseTheGoals) {
  const auto truth = [](const football::Fixture& fixture) {
    const double lead = 0.2 + 0.1 * (static_cast<double>(fixture.home) - static_cast<double>(fixture.away));
    return GoalRates::from_logarithms(0.1 + lead, 0.1 - lead, football::kUsualRho);
  };
  for (const bool with_odds : {true, false}) {
    football::Market market(6, 1, {.result_weight = 0, .places = {}});
    football::Fixture fixture;
    for (std::size_t count = 0; count < 300; ++count) {
      fixture = {.date = 2.0 * static_cast<double>(count),
                 .home = count % 6,
                 .away = (count % 6 + 1 + count / 6 % 5) % 6};
      Match match = priced_match(fixture, truth(fixture));
      if (!with_odds) {
        match.odds = football::kNoOdds;
        match.counts[football::kGoals] = {truth(fixture).home, truth(fixture).away};
      }
      market.add(match);
    }
    fixture.home = 5;
    fixture.away = 0;
    const auto expected = market.expected(fixture);
    EXPECT_NEAR(expected[football::kLead], 0.7, with_odds ? 0.01 : 0.05);
    EXPECT_NEAR(expected[football::kTempo], 0.1, with_odds ? 0.01 : 0.05);
  }
}

TEST(Stakes, FollowTheFormulaAndEndWithTheSeason) {
  football::Standings standings(3, 1, {1, -1});
  const auto beat = [&](std::size_t home, std::size_t away) {
    Match match{{.home = home, .away = away}};
    match.counts[football::kGoals] = {1, 0};
    standings.add(match);
  };
  beat(0, 1);
  beat(0, 2);
  beat(1, 2);
  // The points are 6, 3 and 0, with two matches left.
  const auto near = [](double gap) { return std::exp(-gap * gap / (2 * 1.8 * 1.8 * 2)) / 2; };
  EXPECT_NEAR(standings.stakes({.home = 2, .away = 0}), near(6) + 1.5 * near(3) - near(3) - 1.5 * near(6),
              1e-12);
  EXPECT_EQ(standings.stakes({.season = 1, .home = 2, .away = 0}), 0);
}

TEST_F(Matches, LaterInTheLastWeekAreForecastAsInALongerHistory) {
  for (const std::string update : {"update: day", "update: week"}) {
    const Table whole = load(invented_league(), update).table;
    const Json recipe = load(invented_league(), update + ", before: 2003-11-16").recipe();  // A Sunday.
    const auto dates = texts(whole, "date");
    const std::size_t row = std::ranges::find(dates, "2003-11-16") - dates.begin();
    const Table next = prepare(recipe, "Date,home,away\n16/11/2003," + texts(whole, "home").at(row) + "," +
                                           texts(whole, "away").at(row) + "\n")
                           .prepared;
    for (const char* name : {"market", "market_tempo", "stakes", "strength", "home_advantage"}) {
      EXPECT_EQ(values(next, name)[0], values(whole, name)[row]) << name;
    }
  }
}

TEST_F(Matches, OfferTheirRatingsToTheReport) {
  const Dataset dataset = load(header + "D,01/09/08,Gone,A,1,1\nD,01/09/10,A,B,0,4\n");
  const Exhibit& ratings = dataset.exhibits.at(0);
  ASSERT_EQ(ratings.rows.size(), 2);
  EXPECT_EQ(ratings.rows[0].size(), ratings.headings.size());
  EXPECT_EQ(ratings.rows[0][1] + ratings.rows[1][1], "BA");
}

}  // namespace
}  // namespace moviola::test

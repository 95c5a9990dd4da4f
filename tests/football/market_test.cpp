#include "football/ratings/market.hpp"

#include <functional>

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
    football::Market market(6, 1, {.result_weight = 0, .places = {{}, {}}});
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
    const auto expected = market.forecast(fixture).aspects;
    EXPECT_NEAR(expected[football::kLead], 0.7, with_odds ? 0.01 : 0.05);
    EXPECT_NEAR(expected[football::kTempo], 0.1, with_odds ? 0.01 : 0.05);
  }
}

/// Six teams meet in turn, three matches a week. The higher number always wins.
class PricedLeague {
 public:
  explicit PricedLeague(const football::Places& places = {{}, {}})
      : market(6, 1, {.result_weight = 0, .places = places}) {}

  /// Ten rounds are a season.
  [[nodiscard]] football::Fixture next() const {
    const std::size_t round = played_ / 3;
    const std::size_t game = played_ % 3;
    const std::size_t season = round / 10;
    football::Fixture fixture{.date = 7.0 * static_cast<double>(round),
                              .season = static_cast<double>(season),
                              .home = (round + game) % 5,
                              .away = game == 0 ? 5 : (round + 5 - game) % 5};
    if (round % 10 >= 5) std::swap(fixture.home, fixture.away);
    return fixture;
  }
  /// Returns the mean distance between the leads forecast and priced.
  double play(int matches, const std::function<double(const football::Fixture&)>& lead_of) {
    double missed = 0;
    for (int count = 0; count < matches; ++count, ++played_) {
      const football::Fixture fixture = next();
      const double lead = lead_of(fixture);
      missed += std::abs(market.forecast(fixture).aspects[football::kLead] - lead) / matches;
      Match match =
          priced_match(fixture, GoalRates::from_logarithms(0.2 + lead, 0.2 - lead, football::kUsualRho));
      (fixture.home > fixture.away ? match.counts[0].home : match.counts[0].away) = 1;
      market.add(match);
    }
    return missed;
  }

  football::Market market;

 private:
  std::size_t played_ = 0;
};

TEST(MarketRatings, FollowAHomeAdvantageThatFalls) {
  PricedLeague league;
  league.play(300, [](const auto&) { return 0.16; });
  const auto lower = [](const auto&) { return 0.08; };
  EXPECT_GT(league.play(6, lower), 0.05);
  league.play(150, lower);
  EXPECT_LT(league.play(30, lower), 0.02);
}

TEST(MarketRatings, LearnThatOneTeamIsStrongerAtHome) {
  PricedLeague league;
  league.play(3000, [](const auto& fixture) { return fixture.home == 2 || fixture.away == 2 ? 0.2 : 0.15; });
  const Json teams = league.market.save().at("teams");
  EXPECT_NEAR(teams[2].at("home_edge").get<double>() - teams[3].at("home_edge").get<double>(), 0.05, 0.02);
}

TEST(MarketRatings, LearnThatALeaguesOddsIgnoreTheTable) {
  PricedLeague league({{1, -1}, {}});
  const auto level = [](const auto&) { return 0.15; };
  league.play(30, level);
  const double at_first = league.play(60, level);
  league.play(900, level);
  EXPECT_LT(league.play(60, level), at_first / 2);
  EXPECT_LT(league.market.save().at("divisions")[0].at("motive_weight").get<double>(), 0.3);
}

TEST(Motives, FollowTheFormulasAndEndWithTheSeason) {
  football::Standings standings(3, 1, {{1, -1}, {}});
  const auto beat = [&](std::size_t home, std::size_t away) {
    Match match{{.home = home, .away = away}};
    match.counts[football::kGoals] = {1, 0};
    standings.add(match, {0, 0});
  };
  beat(0, 1);
  beat(0, 2);
  beat(1, 2);
  // The points are 6, 3 and 0, with two matches left.
  const auto near = [](double gap) { return std::exp(-gap * gap / (2 * 1.8 * 1.8 * 2)); };
  const double closeness = near(6) + 1.5 * near(3);
  EXPECT_NEAR(standings.motive(2, {}).stakes, closeness / 2, 1e-12);
  EXPECT_NEAR(standings.motive(2, {}).idleness, 1.33 * std::exp(-3.1 * closeness - 1 / 9.2), 1e-12);
  beat(1, 0);
  beat(2, 0);
  // The last is 3 points behind both others, but has a match in hand over the first.
  EXPECT_NEAR(standings.motive(2, {}).stakes,
              std::exp(-9 / (2 * 1.8 * 1.8)) + 1.5 * std::exp(-1.63 * 1.63 / (2 * 1.8 * 1.8)), 1e-12);
  EXPECT_EQ(standings.motive(0, {}).idleness, 0);
  EXPECT_EQ(standings.motive(2, {.season = 1}).stakes, 0);
}

TEST_F(Matches, CountARedCardAgainstTheNextMatchAndPassOverOtherColumnsOfThatName) {
  const auto leads = [&](const std::string& cards) {
    const Dataset dataset = load("Date,home,away,FTHG,FTAG,HR,AR\n01/09/10,A,B,1,1," + cards +
                                 "\n08/09/10,A,B,1,1,0,0\n15/09/10,A,B,1,1,0,0\n");
    return values(dataset.table, "market");
  };
  const auto clean = leads("0,0");
  EXPECT_NEAR(leads("2,0")[1], clean[1] - 0.018, 1e-12);
  EXPECT_NEAR(leads("0,1")[1], clean[1] + 0.009, 1e-12);
  for (const char* other : {"171,0", "high,low", "1,"}) EXPECT_EQ(leads(other), clean) << other;
}

TEST_F(Matches, AfterAGapOfYearsAreLearnedAsFastAsAFirstSeason) {
  const std::string later = "D,01/09/10,A,B,4,0\nD,08/09/10,A,B,1,1\n";
  const Table alone = load(header + later).table;
  const Table after_gap = load(header + "D,01/09/00,A,B,1,1\n" + later).table;
  for (const char* name : {"market", "strength", "home_promoted"}) {
    EXPECT_NEAR(values(after_gap, name).back(), values(alone, name).back(), 0.03) << name;
  }
}

TEST_F(Matches, TakeThePlacesOfLowerDivisionsFromTheHighestUnlessTheyHaveTheirOwn) {
  const auto lower = [&](const std::string& keys) {
    return load(invented_league(), keys).recipe().at("market").at("standings").at("lower_places").dump();
  };
  EXPECT_EQ(lower(""), "[2,6,-4]");
  EXPECT_EQ(lower("market: {places: [1, -2]}"), "[1,-2]");
  EXPECT_EQ(lower("market: {places: [1, -2], lower_places: [3]}"), "[3]");
}

TEST_F(Matches, OfTheNextSeasonAreForecastFromASavedModelAsInALongerHistory) {
  const Table whole = load(invented_league()).table;
  const Json recipe = load(invented_league(), "before: 2004-07-01").recipe();
  for (std::size_t row = 180; row < 186; ++row) {  // The first round, with a promoted and a relegated team.
    const auto text = [&](const char* column) { return texts(whole, column).at(row); };
    const Table next = prepare(recipe, "Date,Div,home,away\n" + text("date") + "," + text("division") + "," +
                                           text("home") + "," + text("away") + "\n")
                           .prepared;
    for (const char* name : {"market", "market_tempo"}) {
      EXPECT_EQ(values(next, name)[0], values(whole, name)[row]) << name << row;
    }
  }
}

// The model was saved before the ratings saved their rules, and the file has what it forecast then. Never
// regenerate either.
TEST(MarketRatings, SavedWithoutRulesForecastWhatTheyDid) {
  const Workspace workspace;
  const Outcome outcome = workspace.runner(
      "predict $SOURCE/tests/football/without_rules/model.json "
      "$SOURCE/tests/football/without_rules/fixtures.csv");
  const auto rows = parse_csv(outcome.out);
  ASSERT_EQ(rows.size(), 8) << outcome.err;
  for (const CsvRow& row : rows) {
    EXPECT_NEAR(std::stod(row.at("expected_home_goals")), std::stod(row.at("was_home")), 1e-12);
    EXPECT_NEAR(std::stod(row.at("expected_away_goals")), std::stod(row.at("was_away")), 1e-12);
  }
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
    for (const char* name : {"market", "market_tempo", "stakes", "idleness", "strength", "home_advantage"}) {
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

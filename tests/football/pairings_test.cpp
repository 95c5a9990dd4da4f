#include <gmock/gmock.h>

#include "football/pairings/pairing_table.hpp"
#include "football/pairings/pairings_csv.hpp"
#include "invented_league.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using football::pairings_csv;
using football::PairingsOptions;
using testing::HasSubstr;

std::string quiniela_file(const std::string& name) { return source_folder() / "experiments/quiniela" / name; }

std::vector<double> pairing_inputs(const CsvRow& row) {
  std::vector<double> inputs;
  for (const std::string& name : football::PairingTable::input_names())
    inputs.push_back(std::stod(row.at(name)));
  return inputs;
}

TEST(Pairings, CommittedTablesHaveTheStudysCheckValues) {
  const Workspace workspace;
  const auto rows = workspace.csv(quiniela_file("pairings.csv"));
  std::map<std::string, int> labels;
  for (const CsvRow& row : rows) ++labels[row.at("label")];
  ASSERT_EQ(labels, (std::map<std::string, int>{{"1", 311}, {"2", 35}, {"3", 34}}));
  EXPECT_THAT(
      pairing_inputs(rows[60]),
      testing::Pointwise(testing::DoubleNear(5e-5),
                         std::vector<double>{4,     5,     .5714, .1905, .2381, .4821, .3040, .2139, .2381,
                                             .1905, .5714, .5879, .2071, .2050, .2000, .2667, .5333, .3125,
                                             .3750, .3125, .1667, .3333, .5000, .5000, .5000, 0}));
  const auto matchday = workspace.csv(quiniela_file("matchday17.csv"));
  ASSERT_EQ(matchday.size(), 10);
  std::string results;
  auto match = matchday.begin();
  for (const int row : {136, 27, 61, 278, 183, 360, 191, 378, 129, 108}) {
    EXPECT_EQ(pairing_inputs(*match), pairing_inputs(rows[row - 1]));
    results += (match++)->at("label");
  }
  EXPECT_EQ(results, "2211133131");
}

TEST(Pairings, RebuildTheCommittedTables) {
  OUTSIDE_FILE_OR_SKIP(history, "spain.csv");
  const Workspace workspace;
  PairingsOptions options{{history}, 2006, "2007-01-01", quiniela_file("teams.txt")};
  EXPECT_TRUE(pairings_csv(options) == workspace.read(quiniela_file("pairings.csv")));
  options.matches = quiniela_file("matchday17-fixtures.csv");
  EXPECT_EQ(pairings_csv(options), workspace.read(quiniela_file("matchday17.csv")));
}

TEST(Pairings, ServeAnySeasonAndIgnoreMatchesFromTheCutOffOn) {
  const Workspace workspace;
  PairingsOptions options{{workspace.write("a.csv", invented_league())}, 2003, "2003-11-01"};
  options.division = "D2";
  const std::string table = pairings_csv(options);
  EXPECT_EQ(parse_csv(table).size(), 30);
  workspace.write("a.csv", invented_league("2003-11-01"));
  EXPECT_EQ(pairings_csv(options), table);
  workspace.write("a.csv", invented_league("2003-10-01"));
  EXPECT_NE(pairings_csv(options), table);
}

TEST(Pairings, LabelLaterMatchesByTheirResults) {
  const Workspace workspace;
  PairingsOptions options{{workspace.write("a.csv",
                                           "Date,home,away,HG,AG\n01/09/10,B,A,1,0\n08/09/10,B,C,0,1\n"
                                           "09/09/10,A,B,1,1\n15/09/10,C,A,2,0\n")},
                          2010,
                          "2010-09-08"};
  const auto summary = [&] {
    std::string text;
    for (const CsvRow& row : parse_csv(pairings_csv(options))) {
      text += row.at("home") + "v" + row.at("away") + ":" + row.at("label") + " ";
    }
    return text;
  };
  options.until = "2010-09-15";
  EXPECT_EQ(summary(), "2v3:3 1v2:2 ");
  options.until = "";
  options.matches = workspace.write("list.csv", "home,away\nC,A\nA,C\n");
  EXPECT_EQ(summary(), "3v1:1 1v3: ");
}

TEST(Pairings, RefuseWrongOptions) {
  const Workspace workspace;
  const PairingsOptions good{{workspace.write("a.csv", invented_league())}, 2003, "2003-11-01"};
  const auto expect_refusal = [&](auto member, const auto& value, const std::string& message) {
    PairingsOptions options = good;
    options.*member = value;
    EXPECT_THAT([&] { pairings_csv(options); }, testing::ThrowsMessage<InputError>(HasSubstr(message)));
  };
  expect_refusal(&PairingsOptions::season, 1990, "the history runs from season 2001 to 2004");
  expect_refusal(&PairingsOptions::before, "1/11/2003", "--before must be a date");
  expect_refusal(&PairingsOptions::until, "2003-11-01", "--until must be later");
  expect_refusal(&PairingsOptions::teams, workspace.write("t1", "Team 1\r\nTaem 2\n"),
                 "t1:2: unknown team 'Taem 2'");
  expect_refusal(&PairingsOptions::teams, workspace.write("t2", "Team 1\n\nteam 1\n"),
                 "t2:3: 'team 1' is listed twice");
  expect_refusal(&PairingsOptions::matches, workspace.write("m.csv", "home,away\nTeam 1,Team 9\n"),
                 "m.csv:2: ");
}

}  // namespace
}  // namespace moviola::test

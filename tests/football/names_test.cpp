#include "matches_fixture.hpp"

namespace moviola::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Not;

TEST_F(Matches, TakeTheHeadingsHtAndAtOrRenamedOnes) {
  EXPECT_THAT(texts(load("Date,HT,AT,FTHG,FTAG\n01/09/10,AEK,PAOK,1,0\n").table, "home"), ElementsAre("AEK"));
  const std::string csv = "Fecha,Local,Visitante,GL,GV\n01/09/10,A,B,1,2\n";
  const std::string keys = "rename: {Fecha: Date, Local: HomeTeam, Visitante: away, GL: FTHG, GV: FTAG}";
  const Dataset dataset = load(csv, keys);
  EXPECT_THAT(texts(dataset.table, "result"), ElementsAre("2"));
  for (const char* fixtures : {"Local,Visitante\nB,A\n", "home,away\nB,A\n"}) {
    EXPECT_THAT(texts(prepare(dataset.recipe(), fixtures).prepared, "home"), ElementsAre("B"));
  }
  EXPECT_THAT([&] { load(csv, "rename: {Local: HomeTeem}"); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'HomeTeam'")));
  EXPECT_THAT([&] { load(csv, "rename: {Lokal: HomeTeam}"); },
              ThrowsMessage<InputError>(HasSubstr("'Lokal'")));
}

TEST_F(Matches, IgnoreStrayValuesPastTheHeader) {
  const std::string csv = header + "D,01/09/10,A,B,1,1\nD,08/09/10,B,A,1,0,,7\n";
  const Dataset dataset = load(csv);
  EXPECT_THAT(texts(dataset.table, "result"), ElementsAre("X", "1"));
  EXPECT_THAT(dataset.notes, Contains(HasSubstr("trimmed")));
  EXPECT_THROW(load(csv, "long_rows: error"), InputError);
  EXPECT_THROW(load(header + "D,01/09/10,A,B,1,1\nD,08/09/10,B,A, FC,1,0\n"), InputError);
}

TEST_F(Matches, OfTwoCountriesStayApart) {
  const std::string columns = "Country,League,Date,Home,Away,HG,AG\n";
  const std::string swiss = "Switzerland,Super League,01/09/10,Basel,Union,1,1\n";
  const Dataset both = load(columns + swiss + "China,Super League,02/09/10,Beijing,Union,1,1\n");
  EXPECT_THAT(texts(both.table, "division"),
              ElementsAre("Super League (Switzerland)", "Super League (China)"));
  EXPECT_THAT(texts(both.table, "away"), ElementsAre("Union (Switzerland)", "Union (China)"));
  const std::string fixtures =
      columns +
      "China,Super League,09/09/10,Union,Beijing,,\nSwitzerland,Super League,09/09/10,Union,Basel,,\n";
  EXPECT_THAT(texts(prepare(both.recipe(), fixtures).prepared, "home"),
              ElementsAre("Union (China)", "Union (Switzerland)"));
  const Dataset one = load(columns + swiss);
  EXPECT_THAT(texts(one.table, "division"), ElementsAre("Super League"));
  EXPECT_THAT(prepare(one.recipe(), fixtures).rows, ElementsAre(1));
}

TEST_F(Matches, KnowATeamWithoutAccentsOrByAnAlias) {
  const std::string csv = header + "D,01/09/10,Alavés,Bodø,1,1\nD,08/09/10,Glimt,ALAVES,1,1\n";
  const Dataset dataset = load(csv, "aliases: {glimt: Bodo}");
  EXPECT_THAT(texts(dataset.table, "home"), ElementsAre("Alavés", "Bodø"));
  EXPECT_THAT(texts(dataset.table, "away"), ElementsAre("Bodø", "Alavés"));
  EXPECT_THAT(texts(prepare(dataset.recipe(), "home,away\nGlimt,Álaves\n").prepared, "home"),
              ElementsAre("Bodø"));
  const NewRows given = matches_dataset_type().prepare(
      dataset.recipe(), workspace.write("next.csv", "home,away\nVitoria,Bodo\n"),
      yaml("{aliases: {Vitoria: Alaves}}"), {});
  EXPECT_THAT(texts(given.prepared, "home"), ElementsAre("Alavés"));
  EXPECT_THAT([&] { load(csv, "aliases: {A: B, B: C}"); },
              ThrowsMessage<InputError>(HasSubstr("itself an alias")));
}

TEST_F(Matches, SavedWithTwoTeamsThatDifferInAnAccentKeepBoth) {
  Json recipe = load(header + "D,01/09/10,Leon,B,3,0\n").recipe();
  recipe["league"]["teams"][1]["name"] = "León";
  EXPECT_THAT(texts(prepare(recipe, "home,away\nleón,LEON\n").prepared, "home"), ElementsAre("León"));
}

TEST_F(Matches, ListEveryUnknownTeamWithLikelyNames) {
  const Json recipe = load(header +
                           "D,01/09/05,Ath Bilbao B,Lugo,1,1\nD,01/09/10,Ath Bilbao,Vallecano,1,1\n"
                           "D,01/09/10,Lugo,Espanol,1,1\nD,01/09/10,Real Madrid,Ath Madrid,1,1\n")
                          .recipe();
  EXPECT_THAT(
      [&] {
        prepare(recipe, "home,away\nAthletic Club,Rayo\nRCD Espanyol,Real Oviedo\nAtlético Madrid,Rayo\n");
      },
      ThrowsMessage<InputError>(AllOf(
          HasSubstr("next.csv:2: unknown team 'Athletic Club'; did you mean 'Ath Bilbao' or 'Ath Madrid'?"),
          HasSubstr("next.csv:2: unknown team 'Rayo'\n"),
          HasSubstr("'RCD Espanyol'; did you mean 'Espanol'?"), HasSubstr("'Real Oviedo'\n"),
          HasSubstr("'Atlético Madrid'; did you mean 'Ath Madrid'"), HasSubstr("Vallecano"),
          Not(HasSubstr("Bilbao B")))));
}

TEST_F(Matches, PointOutAClubThatGivesWayToANamesake) {
  const std::string csv =
      header + "D,01/05/10,Roda JC,Ajax,1,1\nD,01/05/10,Jong Ajax,Twente,1,1\nD,01/09/10,Roda,Ajax,1,1\n";
  EXPECT_THAT(load(csv).notes, ElementsAre(HasSubstr("aliases: {Roda JC: Roda}")));
  EXPECT_THAT(load(csv, "aliases: {Roda JC: Roda}").notes, ElementsAre());
}

TEST_F(Matches, WarnOfATeamNotSeenForOverAYear) {
  const Json recipe = load(header + "D,01/05/08,Gone,A,1,1\nD,01/09/10,A,B,1,1\n").recipe();
  EXPECT_THAT(prepare(recipe, "home,away\nGone,A\n").notes,
              ElementsAre(HasSubstr("Gone (last seen 2008-05-01)")));
  EXPECT_THAT(prepare(recipe, "home,away\nB,A\n").notes, ElementsAre());
}

}  // namespace
}  // namespace moviola::test

// How a text file is cut into a header, rows and fields.
#include <algorithm>

#include "data/fetch/files.hpp"
#include "data/read/file_set.hpp"
#include "data/reading_support.hpp"
#include "support/checksum.hpp"
#include "support/paths.hpp"

namespace moviola::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

constexpr const char* kTwoAthletes = "name text: Ana|Li\nheight number: 1.62|1.7\n";

TEST(Layout, OrdinaryFilesGiveTheCleanTable) {
  for (const char* bytes : {
           "name,height\nAna,1.62\nLi,1.7\n",
           "\xEF\xBB\xBFname,height\r\nAna,1.62\r\nLi,1.7",
           "name,height\rAna,1.62\r,\rLi,1.7\r,\r,,,\r",
           "name,height\nAna,1.62,,,\n  \nLi,1.7,\n",
           "name,height,,\nAna,1.62\nLi,1.7,,\n",
           ",name,,height\n,Ana,,1.62\n,Li,,1.7\n",
           "name;height\nAna;1,62\nLi;1,7\n",
           "name,height\t\nAna,1.62\t\nLi,1.7\t\n",
           "name|height\nAna|1,62\nLi|1,7\n",
           "```csv\nname,height\nAna,1.62\nLi,1.7\n```\n",
           "sep=|\nname|height\nAna|1.62\nLi|1.7\n",
           " name \theight\u00A0\n\u3000Ana\t 1.62\nLi\t1.7\n",
           "\"name\", \"height\"\n\"Ana\" ,\"1,62\"\n\"Li\",\"1,7\"\n",
           "Fitness tests, 2024\n\nname;height\nAna;1,62\nLi;1,7\n",
           "Class 3,\n,\nname,height\nAna,1.62\nLi,1.7\n",
       }) {
    EXPECT_EQ(listing_of(table_from(bytes).table), kTwoAthletes) << bytes;
  }
}

TEST(Layout, RecordsWhatItUsed) {
  const std::string bytes = "Title\n\nday;mark\n14/08/10;1,5\n";
  const LoadedTable loaded = table_from(bytes);
  EXPECT_THAT(
      loaded.files[0].settings,
      testing::ElementsAre(Pair("encoding", "utf-8"), Pair("separator", "semicolon"), Pair("header_row", "3"),
                           Pair("decimal", "comma"), Pair("date_order", "day_first")));
  EXPECT_EQ(loaded.files[0].sha256, sha256(bytes));
  EXPECT_THAT(loaded.notes, Contains(HasSubstr("above line 3")));
}

TEST(Layout, FindsTheHeaderUnderDetailsAndGroupNames) {
  const std::string table = "a,b,c\n1,2,3\n4,5,6\n";
  for (const char* above : {"Exported:,2025-01-31\nBy:,Ana\n", "Body,,Jumps\n"}) {
    EXPECT_EQ(listing_of(table_from(above + table).table), listing_of(table_from(table).table));
  }
  EXPECT_EQ(texts_of(table_from("name,2023,2024\nAna,1,2\n").table, "2024"), Texts{"2"});
  EXPECT_EQ(texts_of(table_from("name,2024-01,Feb 2024\nAna,1,2\nLi,3,4\n").table, "2024-01"),
            (Texts{"1", "3"}));
  EXPECT_EQ(texts_of(table_from(",value\n0,5\n1,6\n").table, "unnamed_1"), (Texts{"0", "1"}));
  EXPECT_EQ(texts_of(table_from("mark\n1,5\n2\n2,25\n").table, "mark"), (Texts{"1.5", "2", "2.25"}));
}

TEST(Layout, NeverTakesDataForTheHeader) {
  EXPECT_REFUSED(table_from("Ana,1.62\nLi,1.7\n"), "t.csv:1:", "header_row");
  EXPECT_EQ(texts_of(table_from("Ana,1.62\nLi,1.7\n", "header_row: 0").table, "column_1"),
            (Texts{"Ana", "Li"}));
  EXPECT_EQ(texts_of(table_from("a,b\n\n50,60\n1,2\n", "header_row: 3").table, "60"), Texts{"2"});
  EXPECT_REFUSED(table_from("a,b\n\n1,2\n", "header_row: 2"), "t.csv:2:", "empty line");
}

TEST(Layout, NamesMatchWhateverTheirCaseSpacingAndAccentsForm) {
  const Table table = table_from("\"Salto\n(CM)\",An\u0303o,身高\n1,2,3\n").table;
  EXPECT_EQ(texts_of(table, "salto (cm)"), Texts{"1"});
  EXPECT_EQ(texts_of(table, "AÑO"), Texts{"2"});
  EXPECT_EQ(texts_of(table, "身高"), Texts{"3"});
  EXPECT_REFUSED(table.use({"salto cm"}), "did you mean 'Salto (CM)'");
}

TEST(Layout, NeitherOfTwoColumnsOfOneNameIsUsedByMistake) {
  const Table table = table_from("score,a,Score\n1,2,3\n").table;
  EXPECT_EQ(table.find("score"), nullptr);
  EXPECT_EQ(texts_of(table, "score (column 3)"), Texts{"3"});
  EXPECT_REFUSED(table_from("a,,unnamed_2\n1,2,3\n"), "two columns would be named");
}

TEST(Layout, AFieldPastTheHeaderIsAnErrorUnlessAKeySaysOtherwise) {
  const std::string bytes = "a,b,\n1,2\n3,4,5\n6,7\n8,9\n";
  EXPECT_REFUSED(table_from(bytes), "t.csv:3: '5' is in column 3", "long_rows: skip");
  const LoadedTable skipped = table_from(bytes, "long_rows: skip");
  EXPECT_EQ(texts_of(skipped.table, "a"), (Texts{"1", "6", "8"}));
  EXPECT_THAT(skipped.notes, Contains(HasSubstr("left out 1 row")));
  EXPECT_EQ(table_from(bytes, "long_rows: trim").table.row_count(), 4);
}

TEST(Layout, AGapInASingleColumnIsAMissingValue) {
  const auto values = [](const std::string& bytes) { return texts_of(table_from(bytes).table, "x"); };
  EXPECT_EQ(values("x\n1.0\n\"\"\n5.0\n"), (Texts{"1", "", "5"}));
  EXPECT_EQ(values("x\r\n1\r\n\r\n5\r\n\r\n\r\n"), (Texts{"1", "", "5"}));
  EXPECT_EQ(values("x\n\"\"\n1,5\n\"\"\n\n"), (Texts{"", "1.5", ""}));
  EXPECT_EQ(values("x\r\r\n1\r\r\n\"\"\r\r\n5\r\r\n"), (Texts{"1", "", "5"}));
  EXPECT_EQ(values("x\n\n1\n2\n\n5\n"), (Texts{"1", "2", "", "5"}));
  EXPECT_EQ(values("x,y\n1,1\n\"\"\n\n5,5\n"), (Texts{"1", "5"}));
  EXPECT_THAT(table_from("x\n1\n\n5\n").table.place(1), testing::EndsWith("t.csv:3"));
}

TEST(Layout, RLeavesTheRowNamesOutOfTheHeader) {
  for (const char separator : {' ', ',', ';', '\t'}) {
    std::string bytes = "\"name\" \"height\"\n\"1\" \"Ana\" 1.62\n\"2\" \"Li\" 1.7\n";
    std::ranges::replace(bytes, ' ', separator);
    for (const char* keys : {"{}", "long_rows: trim"}) {
      EXPECT_EQ(listing_of(table_from(bytes, keys).table),
                std::string("unnamed_1 number: 1|2\n") + kTwoAthletes);
    }
  }
  EXPECT_EQ(texts_of(table_from("\"x\"\n\"a\" 5\n\"b\" 6\n").table, "x"), (Texts{"5", "6"}));
}

TEST(Layout, OtherRowsThatAreAllTooLongNeedAKey) {
  const std::string bytes = "a,b\n1,5,7\n2,6,8\n";
  EXPECT_REFUSED(table_from(bytes), "t.csv:2:", "row_names: true");
  EXPECT_REFUSED(table_from(bytes, "long_rows: trim"), "row_names: false");
  EXPECT_EQ(texts_of(table_from(bytes, "row_names: true").table, "a"), (Texts{"5", "6"}));
  EXPECT_EQ(texts_of(table_from(bytes, "{row_names: false, long_rows: trim}").table, "a"), (Texts{"1", "2"}));
}

TEST(Layout, RunsOfBlanksMaySeparate) {
  const std::string keys = "separator: space";
  EXPECT_EQ(listing_of(table_from("  name \t height \r\n\n\t\"Ana\"\t1.62\n Li      1.7  ", keys).table),
            kTwoAthletes);
  EXPECT_EQ(listing_of(table_from("a b c\n\"x y\" 2.310 \"\"\n", keys).table),
            "a text: x y\nb number: 2.31\nc number: \n");
  EXPECT_REFUSED(table_from("a b c\n1 2 3\n4   6\n", keys), "t.csv:3:", "2 values for 3 columns");
  EXPECT_REFUSED(table_from("1 2\n3 4 5\n", "{separator: space, header_row: 0}"),
                 "t.csv:2:", "'5' is in column 3");
  EXPECT_THAT(table_from("a b\n1 2\n3 4\n").notes, Contains(HasSubstr("separator: space")));
}

TEST(Layout, ValuesMayStartBelowAnyProse) {
  std::string prose = "A \"study\", of\r\n\r\n\"heights\r\n";
  for (int line = 4; line < 5000; ++line) prose += "more; words, and 1 number\r\n";
  const std::string bytes = prose + "Data: n h\r\n  Ana  1.62\r\n  Li   1.7\r\n";
  const Table table =
      table_from(bytes, "{separator: space, data_row: 5001, column_names: [name, height]}").table;
  EXPECT_EQ(listing_of(table), kTwoAthletes);
  EXPECT_THAT(table.place(1), testing::EndsWith("t.csv:5002"));
  EXPECT_EQ(listing_of(table_from(prose + "name\theight\n\tm\nAna\t1.62\nLi\t1.7",
                                  "{header_row: 5000, data_row: 5002}")
                           .table),
            kTwoAthletes);
  EXPECT_REFUSED(table_from(bytes, "{header_row: 0, data_row: 9000}"), "no table");
  EXPECT_REFUSED(table_from("a,b\n1,2\n", "data_row: 1"), "t.csv:1:", "header_row");
}

TEST(Layout, StatedNamesMustFitTheColumns) {
  const std::string rows = "Ana,1.62\nLi,1.7\n";
  EXPECT_EQ(listing_of(table_from(rows, "column_names: [name, height]").table), kTwoAthletes);
  EXPECT_EQ(listing_of(table_from("a,b\n" + rows, "{column_names: [name, height], header_row: 1}").table),
            kTwoAthletes);
  EXPECT_REFUSED(table_from(rows, "column_names: [a, b, c]"), "3 names", "t.csv:1 has 2 columns");
  EXPECT_REFUSED(table_from(rows, "column_names: [a]"), "t.csv:1:", "'1.62' is in column 2");
  EXPECT_REFUSED(table_from(rows, "column_names: [a, A]"), "listed twice");
}

TEST(Layout, RowsOfUnitsAndTotalsAreNamedAndCanBeSkipped) {
  const std::string bytes = "name,height\n,m\nAna,1.62\nLi,1.7\nTotal,3.32\n";
  EXPECT_REFUSED(table_from(bytes), "t.csv:5:", "skip_rows: [-1]");
  EXPECT_REFUSED(table_from(bytes, "skip_rows: []").table.use({"height"}), "t.csv:2:", "skip_rows: [2]");
  const LoadedTable loaded = table_from(bytes, "skip_rows: [2, -1]");
  EXPECT_EQ(listing_of(loaded.table), kTwoAthletes);
  EXPECT_THAT(loaded.notes, Contains(HasSubstr("left out 2 rows")));
  EXPECT_EQ(table_from("nivel,x\nmedia,1\nalta,2\nmedia,3\n").table.row_count(), 3);
}

TEST(Layout, QuotesMustCloseAndLinesAreCountedInsideThem) {
  const Table table = table_from("a,b\n\"x\r\n\"\"y\"\", z\",1\nw,2\n").table;
  EXPECT_EQ(texts_of(table, "a"), (Texts{"x \"y\", z", "w"}));
  EXPECT_THAT(table.place(1), testing::EndsWith("t.csv:4"));
  EXPECT_REFUSED(table_from("a,b\nx,1\n\"y,2\nz,3\n"), "t.csv:3:", "never closed");
  EXPECT_REFUSED(table_from("a,b\nx,1\n\"y,2\n\"z\",3\n"), "t.csv:3:", "closing quote");
}

TEST(Layout, TheEncodingIsStatedOrMarkedAndNeverGuessed) {
  const std::string latin = "a,b\nx,1\nLogro\xF1o,2\n";
  EXPECT_REFUSED(table_from(latin), "t.csv:3:", "encoding: windows-1252");
  EXPECT_EQ(texts_of(table_from(latin, "encoding: Windows-1252").table, "a")[1], "Logroño");
  EXPECT_EQ(texts_of(table_from("\xC9\xED\xB8\xDF,b\n1,2\n", "encoding: gb18030").table, "身高"), Texts{"1"});
  const std::string wide(
      "\xFF\xFE"
      "a\0\n\0"
      "7\0",
      8);
  EXPECT_EQ(texts_of(table_from(wide, "encoding: utf-16").table, "a"), Texts{"7"});
  EXPECT_EQ(texts_of(table_from(wide).table, "a"), Texts{"7"});
  EXPECT_REFUSED(table_from(wide.substr(2)), "encoding: utf-16");
  EXPECT_REFUSED(table_from(latin, "encoding: utf-8//IGNORE"), "unknown encoding");
  EXPECT_REFUSED(decode_text("a\r\nb\rc\xE8\xBA", "utf-8", "f"), "f:3:");
}

TEST(Layout, CharactersAndRowsMaySpanBlocks) {
  std::string bytes = "name,x\r\n";
  for (int row = 0; row < 40'000; ++row) bytes += "\"身高\"\"\"," + std::to_string(row) + "\r\n";
  const Table table = table_from(bytes).table;
  EXPECT_EQ(table.use({"name"}).levels, Texts{"身高\""});
  EXPECT_EQ(table.use({"x"}).values.at(39'999), 39'999);
  EXPECT_THAT(table.place(39'999), testing::EndsWith(":40001"));
  EXPECT_REFUSED(table_from(bytes + "\xFF"), "t.csv:40002:");
}

TEST(Layout, SaysWhatIsWrongWithAFileThatHoldsNoTable) {
  EXPECT_REFUSED(table_from(""), "no table");
  EXPECT_REFUSED(table_from("\xD0\xCF\x11\xE0 old"), ".xls", "save it as .xlsx");
  EXPECT_REFUSED(read_table(Workspace().path(), {}), "cannot be read");
}

TEST(SeveralFiles, AreMatchedByColumnName) {
  const Workspace folder;
  folder.write("[a]/1.csv", "Date,Home,Goals\n14/08/10,Betis,1\n");
  folder.write("[a]/2.csv", "HOME;Odds;date\nCelta;2,5;17/08/2018\nBetis;3;01/09/2018\n");
  const auto source = std::make_shared<SourceText>(SourceText{"spec", folder.path("[a]"), ""});
  const Table table = load_files({{{"*.csv", {source}}}}, {}).table;
  EXPECT_EQ(listing_of(table),
            "Date date: 2010-08-14|2018-08-17|2018-09-01\nHome text: Betis|Celta|Betis\nGoals number: 1||\n"
            "Odds number: |2.5|3\n");
  EXPECT_THAT(table.place(2), testing::EndsWith("2.csv:3"));
  EXPECT_REFUSED(load_files({{{"*.csv", {source}}, {"./1.csv", {source}}}}, {}), "listed twice");
  EXPECT_REFUSED(load_files({{{"*.tsv", {source}}}}, {}), "there is no file");
}

TEST(SeveralFiles, AByteOrderMarkSpeaksForItsOwnFile) {
  const Workspace folder;
  const LoadedTable loaded = load_files({{{folder.write("1.csv", "team,x\nLogro\xF1o,1\n")},
                                          {folder.write("2.csv", "\xEF\xBB\xBFteam,x\nLogroño,2\n")}},
                                         {},
                                         {.encoding = "windows-1252"}},
                                        {});
  EXPECT_EQ(loaded.table.use({"team"}).levels, Texts{"Logroño"});
  EXPECT_THAT(loaded.files.at(1).settings, Contains(Pair("encoding", "utf-8")));
}

TEST(SeveralFiles, TwinSpellingsAreFoundAcrossThem) {
  const auto stacked = [](const std::string& second, const std::string& keys) {
    return stack(
        {table_from("a,b\nMale,1\n", keys).table, table_from("a,b\n" + second + ",2\n", keys).table});
  };
  EXPECT_EQ(stacked("Ｍale", "{}").use({"a"}).levels, Texts{"Male"});
  EXPECT_REFUSED(stacked("male", "{}").use({"a"}), "both 'Male' and 'male'");
  EXPECT_EQ(stacked("male", "spellings: {a: merge}").use({"a"}).levels, Texts{"male"});
  EXPECT_EQ(stacked("male", "spellings: {a: keep}").use({"a"}).levels, (Texts{"Male", "male"}));
}

TEST(SeveralFiles, AColumnThatChangesKindHasAFault) {
  const Table table = stack({table_from("a,b\n1,\n").table, table_from("a,b\nx,y\n").table});
  EXPECT_REFUSED(table.use({"a"}), "t.csv:2: column 'a' holds 'x'", "types");
  EXPECT_EQ(texts_of(table, "b"), (Texts{"", "y"}));
}

TEST(SeasonFiles, AsTheSiteSavedThem) {
  OUTSIDE_FILE_OR_SKIP(latin, "awkward/E0_0405.csv");
  OUTSIDE_FILE_OR_SKIP(padded, "awkward/E0_9394.csv");
  EXPECT_REFUSED(read_table(latin, {}), "E0_0405.csv:337:", "encoding: windows-1252");
  EXPECT_EQ(read_table(latin, {.encoding = "windows-1252"}).table.row_count(), 380);
  const Table table = read_table(padded, {}).table;
  EXPECT_EQ(table.row_count(), 462);
  EXPECT_EQ(table.columns().size(), 7);
  EXPECT_EQ(texts_of(table, "date").front(), "1993-08-14");
}

}  // namespace
}  // namespace moviola::test

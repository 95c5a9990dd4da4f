// How a text file is cut into a header, rows and fields.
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

TEST(Layout, TheEncodingIsStatedAndNeverGuessed) {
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
  EXPECT_REFUSED(table_from(wide), "encoding: utf-16");
  EXPECT_REFUSED(table_from(wide.substr(2)), "encoding: utf-16");
  EXPECT_REFUSED(table_from("\xEF\xBB\xBFx\n1\n", "encoding: windows-1252"), "marked as UTF-8");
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

TEST(Layout, AsWrittenKeepsEachFieldsSpelling) {
  const Workspace folder;
  EXPECT_EQ(listing_of(read_as_written(folder.write("t.csv", "id;time\n007;3:45\nNA;\n"), {})),
            "id text: 007|NA\ntime text: 3:45|\n");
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

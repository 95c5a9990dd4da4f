// One quantity that two files write in different ways.
#include <fmt/format.h>

#include "data/reading_support.hpp"
#include "support/xlsx.hpp"

namespace moviola::test {
namespace {

/// The columns x, in a built-in format or a custom one, and y.
std::string workbook_of(const std::vector<std::pair<double, int>>& rows, int format) {
  WorkbookXml book{.styles = fmt::format(R"(<numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts>)"
                                         R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="{}"/></cellXfs>)",
                                         format)};
  std::string xml = sheet_row({"x", "y"});
  for (const auto& [x, y] : rows)
    xml += fmt::format(R"(<row><c s="1"><v>{}</v></c><c><v>{}</v></c></row>)", x, y);
  book.sheets = {{"s", xml}};
  return zip_archive(workbook_parts(book));
}

class Units : public testing::Test, protected Workspace {
 protected:
  /// In every file, y is twice what x shows.
  Units() {
    write("old.xlsx", workbook_of({{0.07, 14}, {0.12, 24}, {0.2, 40}, {0.31, 62}}, 9));
    write("new.xlsx", workbook_of({{0.255, 51}}, 164));
    write("old.csv", "x,y\n8%,16\n10%,20\n21%,42\n30%,60\n");
    write("new.csv", "x,y\n25.5%,51\n");
  }

  Outcome train(const std::string& dataset) {
    write("s.yaml", "{dataset: {target: y, " + dataset +
                        "}, split: training, model: linear, metrics: [rmse], save: all}");
    return runner("s.yaml --out out");
  }
  Outcome predict(const std::string& file) { return runner("predict out/models/cell-1.json " + file); }
};

TEST_F(Units, APercentageIsTheSameInAWorkbookAndInText) {
  for (const char* dataset : {"path: old.xlsx", "path: old.csv, types: {x: number}",
                              "path: [old.xlsx, old.csv], types: {x: number}",
                              "path: [old.csv, old.xlsx], types: {x: number}, rename: {x: share}"}) {
    ASSERT_EQ(train(dataset).status, 0) << dataset;
    EXPECT_LT(std::stod(csv("out/summary.csv").at(0).at("rmse")), 1e-9) << dataset;
    for (const char* file : {"new.xlsx", "new.csv"}) {
      const Outcome outcome = predict(file);
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_NEAR(std::stod(parse_csv(outcome.out).at(0).at("prediction")), 51, 1e-9) << dataset << file;
    }
  }
}

TEST_F(Units, FilesInDifferentUnitsAreRefused) {
  write("cm.csv", "x,y\n160 cm,1\n170 cm,2\n185 cm,3\n");
  write("in.csv", "x,y\n65 in,1\n");
  write("bare.csv", "x\n165\n");
  EXPECT_THAT(train("path: [cm.csv, in.csv], types: {x: number}").err,
              testing::HasSubstr("in.csv:2: column 'x' is in 'in', but in 'cm' at cm.csv:2"));
  ASSERT_EQ(train("path: cm.csv, types: {x: number}").status, 0);
  EXPECT_THAT(predict("in.csv").err, testing::HasSubstr("but in 'cm' in the model's training data"));
  EXPECT_EQ(predict("bare.csv").status, 0);
}

TEST_F(Units, MinutesThatBecameHoursAreRefused) {
  write("minutes.csv", "x,y\n18:02,1\n19:30,2\n23:10,3\n");
  write("hours.csv", "x,y\n21:40:00,1\n");
  write("both.csv", "x,y\n18:02,1\n19:30,2\n21:40:00,3\n");
  write("half.csv", "x,y\n58:30,1\n59:10,2\n1:02:00,3\n");
  EXPECT_THAT(train("path: both.csv").err,
              testing::HasSubstr("both.csv:4: column 'x': '21:40:00' is hours long"));
  EXPECT_THAT(train("path: [minutes.csv, hours.csv]").err,
              testing::HasSubstr("is in 'h:mm:00', but in 'm:ss'"));
  EXPECT_EQ(train("path: [minutes.csv, half.csv]").status, 0);
  ASSERT_EQ(train("path: minutes.csv").status, 0);
  EXPECT_THAT(predict("hours.csv").err, testing::HasSubstr("is in 'h:mm:00', but in 'm:ss'"));
}

}  // namespace
}  // namespace moviola::test

#include <fmt/format.h>

#include <cmath>

#include "support/specs.hpp"

namespace moviola::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GivenSplits : public SpecTest {
 protected:
  GivenSplits() { write("d.csv", "x,part,y\n1,a,10\n2,b,20\n3,a,30\n4,b,40\n5,c,50\n6,,60\n"); }
  const std::string spec_ =
      "dataset: {path: d.csv, target: y}\nfeatures: [x]\nmodel: mean\npredictions: true\nsplit: ";
};

TEST_F(GivenSplits, ByAConditionOrAColumnOfFolds) {
  run(spec_ + "{type: given, test_where: {x: {above: 4}}}");
  EXPECT_THAT(predictions(), ElementsAre(25, 25));
  run(spec_ + "{type: given, test_where: {part: c}, train_where: {part: a}}");
  EXPECT_THAT(predictions(), ElementsAre(20));
  run(spec_ + "{type: given, fold: part}");
  EXPECT_THAT(predictions("row"), ElementsAre(1, 3, 2, 4, 5));
  EXPECT_THAT(predictions(), ElementsAre(42.5, 42.5, 37.5, 37.5, 32));
  EXPECT_THAT(refusal(spec_ + "{type: given, test_where: {x: {above: 2}}, train_where: {part: a}}"),
              HasSubstr("overlap in one row, the first at d.csv:4"));
  EXPECT_THAT(refusal(spec_ + "{type: given, test_where: {x: {above: 9}}}"), HasSubstr("no row to test"));
}

TEST_F(GivenSplits, ByFilesOfRowNumbersWhichMayOverlapEachOther) {
  write("test1.txt", "0\n1\n");
  write("test2.txt", "5\n1\n");
  const std::string spec = spec_ + "{type: given, test_rows: test*.txt";
  run(spec + ", first_row: 0}\nmetrics: [rmse]");
  EXPECT_THAT(predictions("row"), ElementsAre(1, 2, 2, 6));
  const double first = std::sqrt((35 * 35 + 25 * 25) / 2.0);
  const double second = std::sqrt((12.5 * 12.5 + 27.5 * 27.5) / 2);
  EXPECT_THAT(summary("rmse"), are_near({std::hypot(first, second) / std::sqrt(2)}));
  run(spec + ", first_row: 0}\nmetrics: [rmse]\naveraging: splits");
  EXPECT_THAT(summary("rmse"), are_near({(first + second) / 2}));

  EXPECT_THAT(
      refusal(spec + "}"),
      HasSubstr(
          "test1.txt:1: '0' is no row of the data set, which has rows 1 to 6; if these files count from 0"));
  write("test1.txt", "2\n3\n2\n");
  EXPECT_THAT(refusal(spec + "}"), HasSubstr("test1.txt:3: row 2 is listed twice"));
  write("test1.txt", "2\n3\n");
  run(spec + "}");
  EXPECT_THAT(predictions("row"), ElementsAre(2, 3, 1, 5)) << "the stored runs were of other rows";
}

TEST_F(GivenSplits, RowsToPredictCanBeWrittenInTheSpec) {
  const std::string spec =
      "dataset: {path: d.csv, target: y, derive: {half: x / 2}}\nfeatures: [half]\nmodel: linear\nmetrics: "
      "[prediction]\npredictions: true\nsplit: ";
  run(spec + "{type: given, rows: [{x: 7}, {x: 100}]}");
  EXPECT_THAT(predictions(), are_near({70, 1000}));
  EXPECT_THAT(refusal(spec + "{type: given, rows: [{z: 7}]}"), HasSubstr("unknown column 'z'"));
  EXPECT_THAT(refusal(spec + "{type: given, rows: [{x: 7, part: d}]}"),
              HasSubstr("unknown 'part' value 'd'"));
  EXPECT_THAT(refusal(spec + "{type: given, rows: [{x: soon}]}"), HasSubstr("'soon' is not one"));
}

TEST_F(GivenSplits, ScoringTheTrainingRowsSaysSoEverywhere) {
  EXPECT_THAT(run(spec_ + "training"), HasSubstr("training rows"));
  EXPECT_THAT(predictions(), testing::Each(35));
  for (const char* file :
       {"summary.md", "summary.tex", "report.html", "summary.csv", "runs.csv", "predictions.csv"}) {
    EXPECT_THAT(read(std::string("results/s/") + file), HasSubstr("training rows")) << file;
  }
}

TEST_F(GivenSplits, ASubsampleLeavesTheTestRowsAlone) {
  run(spec_ + "{type: holdout, test_count: 2}\nrepeats: 9");
  const std::vector<double> tested = predictions("row");
  ASSERT_EQ(tested.size(), 18);
  run(spec_ + "{type: holdout, test_count: 2, train_count: 1}\nrepeats: 9");
  EXPECT_EQ(predictions("row"), tested);
  for (const CsvRow& row : csv("results/s/predictions.csv")) {
    EXPECT_EQ(std::fmod(std::stod(row.at("prediction")), 10), 0);
    EXPECT_NE(row.at("prediction"), row.at("truth"));
  }
  EXPECT_THAT(refusal(spec_ + "{type: holdout, test_count: 2, train_count: 5}"),
              HasSubstr("only 4 training rows"));
  EXPECT_THAT(refusal(spec_ + "{type: holdout, test_count: 6}"), HasSubstr("leaves none"));
}

TEST_F(GivenSplits, StratifiedGroupsGiveEachFoldEveryClassWhereTheyCan) {
  write("d.csv", "g,y\np,b\nq,b\nq,a\nr,a\nr,c\ns,c\n");
  run("dataset: {path: d.csv, target: y}\nmodel: frequencies\nsplit: {folds: 2, stratify: true, group: "
      "g}\nrepeats: 30\npredictions: true");
  std::map<std::string, std::string> rows_of_fold;
  for (const CsvRow& row : csv("results/s/predictions.csv"))
    rows_of_fold[row.at("repeat") + " " + row.at("fold")] += row.at("row");
  EXPECT_EQ(rows_of_fold.size(), 60);
  for (const auto& [fold, rows] : rows_of_fold) EXPECT_THAT(rows, testing::AnyOf("145", "236"));
}

}  // namespace
}  // namespace moviola::test

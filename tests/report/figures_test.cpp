#include <gmock/gmock.h>

#include <cmath>

#include "report/drawing/svg.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;
using testing::Not;

void run_small_experiment(const Workspace& workspace) {
  std::string table = "x,<σ&Ж>\n";
  for (int row = 0; row < 30; ++row)
    table += std::to_string(row) + "," + std::to_string(row + row % 7 / 4.0) + "\n";
  workspace.write("data.csv", table);
  workspace.write("small.yaml", "dataset: {path: data.csv, target: '<σ&Ж>'}\nmodel: linear\n");
  ASSERT_EQ(workspace.runner("small.yaml --out out").status, 0);
}

TEST(Figures, AFileIsThePagesPictureAndItsPdfKeepsTheWords) {
  const Workspace workspace;
  if (workspace.shell("command -v pdftotext").status != 0) GTEST_SKIP() << "needs pdftotext";
  run_small_experiment(workspace);
  const Outcome outcome = workspace.runner("report out --figures figures");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(workspace.read("out/report.html"),
              HasSubstr(workspace.read("figures/predicted-against-real.svg")));
  EXPECT_THAT(workspace.shell("pdftotext figures/predicted-against-real.pdf -").out, HasSubstr("<σ&Ж>"));
  EXPECT_THAT(workspace.read("figures/deviations.tex"), HasSubstr("{deviations.pdf}"));
}

TEST(Figures, AnEditedFigureIsKept) {
  const Workspace workspace;
  run_small_experiment(workspace);
  ASSERT_EQ(workspace.runner("report out --figures figures").status, 0);
  workspace.write("figures/deviations.svg", "retouched");
  EXPECT_THAT(workspace.runner("report out --figures figures").err, HasSubstr("deviations.svg.kept"));
  EXPECT_EQ(workspace.read("figures/deviations.svg.kept"), "retouched");
  EXPECT_EQ(workspace.shell("ls -A figures | grep -c kept").out, "1\n");
}

TEST(Replacing, TheTerminalSaysWhenTheResultsWereOfAnotherSpecOrData) {
  const Workspace workspace;
  run_small_experiment(workspace);
  EXPECT_THAT(workspace.runner("small.yaml --out out").err, Not(HasSubstr("replace")));
  workspace.write("data.csv", workspace.read("data.csv") + "40,41\n");
  EXPECT_THAT(workspace.runner("small.yaml --out out").err, HasSubstr("replace those of other data"));
  EXPECT_THAT(workspace.runner("small.yaml --out out --set repeats=2").err,
              HasSubstr("replace those of another spec\n"));
}

TEST(Figures, ExtremeNumbersGiveAPictureWithFiniteCoordinates) {
  const double endless = std::numeric_limits<double>::infinity();
  const std::vector<std::vector<double>> cases{
      {0, 0}, {1e308, -1e308}, {endless, 1}, {std::nan(""), std::nan("")}, {1e-320, 0}, {1e17, 1e17 + 16}};
  for (const std::vector<double>& values : cases) {
    const std::string svg = chart_svg({.series = {{.mark = Mark::line, .x = values, .y = values}}});
    EXPECT_THAT(svg, Not(testing::ContainsRegex("(=\"|[0-9],)-?(nan|inf)"))) << values[0];
    EXPECT_LT(svg.size(), 10'000);
  }
}

}  // namespace
}  // namespace moviola::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "report/made_results.hpp"
#include "report/report.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;

class Page : public testing::Test {
 protected:
  void SetUp() override {
    if (Workspace().shell("command -v chromium").status != 0) GTEST_SKIP() << "needs chromium";
  }
};

/// Opens a report in headless Chromium, expects it to be sound, and returns what probe.js found.
nlohmann::json opened_in_browser(const Workspace& workspace, const std::string& report) {
  workspace.write("probed.html", workspace.read(report) + "<script>" +
                                     workspace.read(source_folder() / "tests/report/probe.js") + "</script>");
  // No host name resolves. The page's security policy turns any request into a console error.
  const Outcome browser = workspace.shell(
      "HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --enable-logging=stderr "
      "--virtual-time-budget=5000 --window-size=500,900 --dump-dom \"file://$PWD/probed.html\" 2>&1 "
      ">/dev/null | grep -a :CONSOLE");
  const std::size_t start = browser.out.find("FOUND ");
  if (start == std::string::npos) throw std::runtime_error("Chromium did not run the page: " + browser.out);
  EXPECT_EQ(std::ranges::count(browser.out, '\n'), 1) << browser.out.substr(0, 2000);
  auto found = nlohmann::json::parse(browser.out.substr(start + 6, browser.out.rfind(" END") - start - 6));
  EXPECT_EQ(found["blank"].dump(), "[]");
  EXPECT_EQ(found["requests"], 0);
  EXPECT_EQ(found["overflows"], false);
  EXPECT_EQ(found["images"], 2);
  EXPECT_EQ(found["csv"].size(), found["titles"].size());
  return found;
}

std::vector<std::string> chart_titles(const nlohmann::json& found) { return found["titles"]; }

TEST_F(Page, NamesStayTextOnThePageAndInItsDownloads) {
  const std::string name = "=1+1 </script><b>x 50%_& <!--<script> {{name}}";
  const Results results = results_named(name);
  const Workspace workspace;
  workspace.write("report.html", html_report({&results, 1}, std::nullopt));
  const auto found = opened_in_browser(workspace, "report.html");
  EXPECT_EQ(found["heading"], name);
  EXPECT_EQ(found["boldElements"], 0);
  EXPECT_EQ(found["descending"], "6 5 4 3 2 1");
  EXPECT_THAT(chart_titles(found),
              IsSupersetOf({"rmse by " + name, "rmse by " + name + " and k", "tuning: " + name}));
  std::string downloads;
  for (const std::string csv : found["csv"]) downloads += csv;
  EXPECT_THAT(downloads, HasSubstr(",'" + name + ","));
  EXPECT_THAT(downloads, testing::Not(testing::ContainsRegex("[,\n]\"?=")));
}

/// Few repeats keep it quick, and may fail an expectation.
void run_shipped(const Workspace& workspace, const std::string& config, const std::string& settings,
                 const std::string& out) {
  const Outcome outcome =
      workspace.runner("$SOURCE/configs/" + config + ".yaml --offline --out " + out + " " + settings);
  ASSERT_LE(outcome.status, 1) << outcome.err;
}

TEST_F(Page, TheQuinielaReportsHaveThePapersFigures) {
  const Workspace workspace;
  run_shipped(workspace, "prueba2", "--set repeats=30", "two");
  run_shipped(workspace, "quiniela-compared", "--set repeats=5", "all");
  ASSERT_EQ(workspace.runner("report two all --out both.html").status, 0);
  EXPECT_THAT(
      chart_titles(opened_in_browser(workspace, "both.html")),
      IsSupersetOf({"hits by experiment", "validation_error, features.first=26", "weights, features.first=6",
                    "validation_error by features.first", "hits by features.first",
                    "validation_error by variant", "hits by variant", "mse by variant and features.first"}));
}

TEST_F(Page, TheHighJumpReportOpens) {
  const Workspace workspace;
  run_shipped(workspace, "high-jump", "--set repeats=3", "out");
  EXPECT_THAT(chart_titles(opened_in_browser(workspace, "out/report.html")),
              IsSupersetOf({"prediction by variant", "Against the baseline", "rmse across folds"}));
}

TEST_F(Page, TheLongJumpReportHasThePapersFigures) {
  const Workspace workspace;
  run_shipped(workspace, outside_file("jiangxi_fitness.xlsx") ? "long-jump" : "examples/long-jump-synthetic",
              "--set repeats=2 --set split.test=0.85", "out");
  ASSERT_EQ(workspace.runner("report out --cell 1").status, 0);
  EXPECT_THAT(chart_titles(opened_in_browser(workspace, "out/report.html")),
              IsSupersetOf({"pca: cumulative variance", "Predicted against real", "Deviations",
                            "rmse by variant", "Against the best cell", "tuning: model.kernel.gamma"}));
  EXPECT_THAT(workspace.read("out/report.html"), HasSubstr("chosen cell, number 1 (RVM combined)"));
  EXPECT_THAT(workspace.read("out/report.html"), HasSubstr("<td>(8) jump_cm</td>"));
}

TEST(PageSize, AHundredThousandRunsStayUnderFiveMegabytes) {
  const Workspace workspace;
  std::string table = "x,y\n";
  for (int row = 0; row < 40; ++row)
    table += std::to_string(row) + "," + std::to_string(row * row % 7 + 0.5) + "\n";
  workspace.write("data.csv", table);
  workspace.write("many.yaml", R"(
dataset: {path: data.csv, target: y}
repeats: 20
model: {type: linear, ridge: {sweep: {log: [0.001, 1000], count: 1000}}}
)");
  const Outcome outcome = workspace.runner("many.yaml --out out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(std::ranges::count(workspace.read("out/runs.csv"), '\n'), 100'001);
  EXPECT_LT(workspace.read("out/report.html").size(), 5'000'000);
}

}  // namespace
}  // namespace moviola::test

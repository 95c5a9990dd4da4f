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

/// Opens a report in headless Chromium, expects it to be sound, and returns what probe.js found.
nlohmann::json opened_in_browser(const Workspace& workspace, const std::string& report) {
  workspace.write("probed.html", workspace.read(report) + "<script>" +
                                     workspace.read(source_folder() / "tests/report/probe.js") + "</script>");
  // No host name resolves. The page's security policy turns any request into a console error.
  const Outcome browser = workspace.shell(
      "HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --enable-logging=stderr "
      "--window-size=500,900 --dump-dom \"file://$PWD/probed.html\" 2>&1 >/dev/null | grep -a :CONSOLE");
  const std::size_t start = browser.out.find("FOUND ");
  if (start == std::string::npos) throw std::runtime_error("Chromium did not run the page: " + browser.out);
  EXPECT_EQ(std::ranges::count(browser.out, '\n'), 1) << browser.out.substr(0, 2000);
  auto found = nlohmann::json::parse(browser.out.substr(start + 6, browser.out.rfind(" END") - start - 6));
  EXPECT_EQ(found["blank"].dump(), "[]");
  EXPECT_EQ(found["requests"], 0);
  EXPECT_EQ(found["overflows"], false);
  EXPECT_EQ(found["images"], 1);
  EXPECT_EQ(found["csv"].size(), found["titles"].size());
  return found;
}

std::vector<std::string> chart_titles(const nlohmann::json& found) { return found["titles"]; }

TEST(Page, NamesStayTextOnThePageAndInItsDownloads) {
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

}  // namespace
}  // namespace moviola::test

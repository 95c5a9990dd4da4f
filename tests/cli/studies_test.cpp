#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

/// The first word of each line that `runner studies` prints, up to the blank one.
std::vector<std::string> listed_studies() {
  std::istringstream lines(Workspace().runner("studies").out);
  std::vector<std::string> names;
  for (std::string line; std::getline(lines, line) && !line.empty();)
    names.push_back(line.substr(0, line.find(' ')));
  return names;
}

TEST(Studies, EveryFolderOfExperimentsIsListed) {
  std::vector<std::string> folders;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "experiments")) {
    if (entry.is_directory()) folders.push_back(entry.path().filename());
  }
  EXPECT_THAT(listed_studies(), testing::UnorderedElementsAreArray(folders));
}

// A dry run reads all that a config needs. scripts/check-configs trains them.
TEST(Studies, EachCopyNeedsNothingElseButPublicData) {
  const std::vector<std::string> names = listed_studies();
  ASSERT_FALSE(names.empty());
  for (const std::string& name : names) {
    const Workspace work;
    ASSERT_EQ(work.runner("studies " + name).status, 0) << name;
    EXPECT_TRUE(std::filesystem::exists(work.path("experiments") / name / "README.md")) << name;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(work.path("configs"))) {
      // A template is for the user's own files.
      if (entry.is_directory() || entry.path().parent_path().filename() == "templates") continue;
      const Outcome outcome = work.runner(fmt::format("'{}' --offline --dry-run", entry.path().string()));
      if (outcome.status != 0) {
        EXPECT_THAT(outcome.err, HasSubstr("RUNNER_DATA")) << entry.path();
      }
    }
  }
}

TEST(Studies, TheCommandThatACopySuggestsGivesItsVerdicts) {
  OUTSIDE_FILE_OR_SKIP(data, "classics/prostate.txt");
  const Workspace work;
  EXPECT_THAT(work.runner("studies prostate").out, HasSubstr("Run it with: runner configs/prostate.yaml\n"));
  const Outcome outcome = work.shell(
      fmt::format("RUNNER_DATA='{}' runner configs/prostate.yaml --offline", data.parent_path().string()));
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_EQ(work.csv("results/prostate/checks.csv").at(0).at("verdict"), "holds");
}

TEST(Studies, AMisspeltNameGetsASuggestion) {
  const Outcome outcome = Workspace().runner("studies prostrate");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("'prostate'"));
}

}  // namespace
}  // namespace moviola::test

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <sstream>

#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const char* folder : {"docs", "experiments"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / folder)) {
      if (entry.path().extension() == ".md")
        pages.push_back(entry.path().lexically_relative(source_folder()));
    }
  }
  std::ranges::sort(pages);
  return pages;
}

/// A page as a script. Its `sh` blocks are commands, and a `yaml` block that starts with "# NAME.yaml" is a
/// file. Commands that need the network, a cluster or the reader's own files stand in `shell` blocks, which
/// do not run.
std::string script_of(const std::string& page) {
  std::istringstream lines(page);
  std::string script;
  for (std::string fence; std::getline(lines, fence);) {
    if (!fence.starts_with("```")) continue;
    std::string block;
    for (std::string line; std::getline(lines, line) && line != "```";) block += line + "\n";
    const std::string first = block.substr(0, block.find('\n'));
    if (fence == "```sh") script += block;
    if (fence == "```yaml" && first.starts_with("# ") && first.ends_with(".yaml")) {
      script += "cat > " + first.substr(2) + " <<'END'\n" + block + "END\n";
    }
  }
  return script;
}

/// The first two words of each row of a page's `text` blocks, such as "linear 10.37".
std::vector<std::string> shown_results(const std::string& page) {
  std::istringstream lines(page);
  std::vector<std::string> shown;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) inside = line == "```text";
    std::string name;
    std::string figure;
    if (inside && std::istringstream(line) >> name >> figure && !name.starts_with('-'))
      shown.push_back(name.append(" ").append(figure));
  }
  return shown;
}

TEST(Manual, ItsCommandsRun) {
  const std::array walk_throughs{"docs/tutorial.md", "docs/rare-events.md", "docs/time.md"};
  int scripts = 0;
  for (const std::string& page : manual_pages()) {
    const Workspace work;
    const std::string text = work.read(source_folder() / page);
    const std::string script = script_of(text);
    if (script.empty()) continue;
    ++scripts;
    const Outcome outcome =
        work.shell("set -e\ncp -r \"$SOURCE\"/{configs,experiments,examples} .\n" + script);
    EXPECT_EQ(outcome.status, 0) << page << "\n" << outcome.err;
    if (std::ranges::count(walk_throughs, page) == 0) continue;
    const std::string printed = std::regex_replace(outcome.out, std::regex(" +"), " ");
    for (const std::string& shown : shown_results(text))
      EXPECT_NE(printed.find(shown), std::string::npos) << page << " shows " << shown << ":\n" << outcome.out;
  }
  EXPECT_GT(scripts, 4);
}

/// What a link to each of a page's headings has after the "#".
std::vector<std::string> anchors_of(const std::string& page) {
  std::istringstream lines(page);
  std::vector<std::string> anchors;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '_') anchor += static_cast<char>(std::tolower(letter));
    }
  }
  return anchors;
}

TEST(Manual, ItsLinksLeadToFilesAndHeadings) {
  const Workspace work;
  for (const std::string& page : manual_pages()) {
    const std::string text = work.read(source_folder() / page);
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
      if (link.starts_with("http")) continue;
      const std::size_t mark = link.find('#');
      const auto file =
          mark == 0 ? source_folder() / page : (source_folder() / page).parent_path() / link.substr(0, mark);
      ASSERT_TRUE(std::filesystem::exists(file)) << page << ": " << link;
      if (mark == std::string::npos) continue;
      EXPECT_GT(std::ranges::count(anchors_of(work.read(file)), link.substr(mark + 1)), 0)
          << page << ": " << link;
    }
  }
}

}  // namespace
}  // namespace moviola::test

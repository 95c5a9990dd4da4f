#include "spec/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <set>

#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// A random tree as YAML, and every tree that it stands for, in order, worked out the plain way.
struct Expansion {
  std::string text;
  std::vector<std::string> cells;
};

Expansion draw_tree(int depth, int& serial) {
  const int kind = depth == 0 ? 0 : *rc::gen::resize(100, rc::gen::inRange(0, 4));
  if (kind == 0) return {fmt::format("v{}", ++serial), {fmt::format("v{}", serial)}};
  const bool is_sweep = kind == 1;
  const bool is_map = kind == 2;
  std::vector<std::string> texts;
  std::vector<std::string> cells(is_sweep ? 0 : 1);
  for (int child = *rc::gen::resize(100, rc::gen::inRange(1, 3)); child > 0; --child) {
    const Expansion part = draw_tree(depth - 1, serial);
    const std::string key = is_map ? fmt::format("k{}: ", child) : "";
    texts.push_back(key + part.text);
    if (is_sweep) {
      cells.insert(cells.end(), part.cells.begin(), part.cells.end());
      continue;
    }
    std::vector<std::string> longer;
    for (const std::string& start : cells) {
      for (const std::string& end : part.cells) {
        longer.push_back(fmt::format("{}{}{}{}", start, start.empty() ? "" : ", ", key, end));
      }
    }
    cells = longer;
  }
  const auto wrap = [&](const std::string& inside) {
    return is_map ? "{" + inside + "}" : "[" + inside + "]";
  };
  const std::string text = wrap(fmt::format("{}", fmt::join(texts, ", ")));
  if (is_sweep) return {"{sweep: " + text + "}", cells};
  for (std::string& cell : cells) cell = wrap(cell);
  return {text, cells};
}

TEST(GridProperty, ListsEveryCombinationOnceWithItsOwnLabels) {
  EXPECT_TRUE(rc::check([] {
    int serial = 0;
    const Expansion tree = draw_tree(4, serial);
    const Grid grid(yaml("top: " + tree.text), "sweep");
    RC_ASSERT(grid.size() == tree.cells.size());
    std::set<std::vector<std::int32_t>> labelled;
    for (std::size_t index = 0; index < grid.size(); ++index) {
      std::vector<std::int32_t> choices(grid.axes().size());
      RC_ASSERT(grid.cell(index, choices).find("top")->flow() == tree.cells[index]);
      RC_ASSERT(labelled.insert(choices).second);
    }
  }));
}

}  // namespace
}  // namespace moviola::test

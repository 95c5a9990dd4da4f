#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/tables.hpp"

namespace moviola {

// Text laid out in columns for a terminal. Control characters become spaces.

inline constexpr std::size_t kScreenWidth = 110;
inline constexpr std::size_t kColumnGap = 2;

std::string screen_paragraph(std::string_view text, std::size_t indent = 0);

struct ScreenColumn {
  std::vector<std::string> texts;  ///< The heading first.
  bool numeric = false;
  std::size_t width = 0;
};

/// Those that are not empty, each as wide as its longest text.
std::vector<ScreenColumn> screen_columns(const std::vector<TableColumn>& columns);
std::size_t screen_width(const std::vector<ScreenColumn>& columns);
/// Narrows columns of words, whose texts then wrap: first those in which the fewest do.
void narrow_to(std::vector<ScreenColumn>& columns, std::size_t width);

std::string screen_heading(const std::vector<ScreenColumn>& columns);
/// Rows count from 1.
std::string screen_row(const std::vector<ScreenColumn>& columns, std::size_t row);

}  // namespace moviola

#include "report/screen.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/wording.hpp"

namespace moviola {
namespace {

/// Breaks at spaces, and inside a word only if it is longer than a line.
std::vector<std::string> wrapped_lines(std::string_view raw, std::size_t width) {
  const std::string text = printable(raw);
  std::vector<std::string> lines;
  std::string_view rest = text;
  do {
    std::size_t end = 0;
    for (std::size_t used = 0; end < rest.size();) {
      std::size_t next = end + 1;
      while (next < rest.size() && (rest[next] & 0xc0) == 0x80) ++next;  // The rest of a UTF-8 character.
      used += display_width(rest.substr(end, next - end));
      if (used > width && end > 0) break;
      end = next;
    }
    const std::size_t space = end < rest.size() ? rest.rfind(' ', end) : std::string_view::npos;
    const bool at_space = space != std::string_view::npos && space > 0;
    lines.emplace_back(rest.substr(0, at_space ? space : end));
    rest.remove_prefix(at_space ? space + 1 : end);
  } while (!rest.empty());
  return lines;
}

ScreenColumn screen_column(const TableColumn& column) {
  ScreenColumn screen{.texts = {column.heading}, .numeric = column.numeric};
  std::size_t spread_width = 0;
  std::size_t interval_width = 0;
  for (const TableEntry& entry : column.entries) {
    spread_width = std::max(spread_width, entry.spread.size());
    interval_width = std::max(interval_width, entry.interval.size());
  }
  for (const TableEntry& entry : column.entries) {
    std::string& text = screen.texts.emplace_back(entry.text);
    if (text.empty()) continue;
    if (spread_width > 0)
      text += fmt::format(" {} {:>{}}", entry.spread.empty() ? " " : "±", entry.spread, spread_width);
    if (interval_width > 0) text += fmt::format(" {:>{}}", entry.interval, interval_width);
  }
  for (const std::string& text : screen.texts)
    screen.width = std::max(screen.width, display_width(printable(text)));
  return screen;
}

}  // namespace

std::string screen_paragraph(std::string_view text, std::size_t indent) {
  std::string out;
  if (text.empty()) return out;
  for (const std::string& line : wrapped_lines(text, kScreenWidth - indent))
    out += std::string(indent, ' ') + line + '\n';
  return out;
}

std::size_t screen_width(const std::vector<ScreenColumn>& columns) {
  std::size_t width = 0;
  for (const ScreenColumn& column : columns) width += (width > 0 ? kColumnGap : 0) + column.width;
  return width;
}

void narrow_to(std::vector<ScreenColumn>& columns, std::size_t width) {
  constexpr std::size_t kNarrowest = 18;
  const auto cost = [](const ScreenColumn& column) {
    if (column.numeric || column.width <= kNarrowest) return std::numeric_limits<double>::infinity();
    const auto wraps = [&](const std::string& text) { return text.size() >= column.width; };
    return static_cast<double>(std::ranges::count_if(column.texts, wraps)) / column.width;
  };
  for (ScreenColumn& column : columns) column.width = std::min(column.width, width);
  while (screen_width(columns) > width) {
    ScreenColumn& cheapest = *std::ranges::min_element(columns, {}, cost);
    if (std::isinf(cost(cheapest))) break;
    --cheapest.width;
  }
}

std::vector<ScreenColumn> screen_columns(const std::vector<TableColumn>& columns) {
  std::vector<ScreenColumn> screen;
  for (const TableColumn& column : columns) {
    if (column.filled()) screen.push_back(screen_column(column));
  }
  return screen;
}

std::string screen_row(const std::vector<ScreenColumn>& columns, std::size_t row) {
  std::vector<std::string> lines;
  std::size_t start = 0;
  for (const ScreenColumn& column : columns) {
    const auto parts = wrapped_lines(column.texts[row], column.width);
    lines.resize(std::max(lines.size(), parts.size()));
    for (std::size_t line = 0; line < parts.size(); ++line) {
      const std::size_t spare = column.width - std::min(column.width, display_width(parts[line]));
      const std::size_t from = start + (column.numeric ? spare : 0);
      lines[line] += std::string(from - std::min(from, display_width(lines[line])), ' ') + parts[line];
    }
    start += column.width + kColumnGap;
  }
  std::string out;
  for (const std::string& line : lines) out += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return out;
}

std::string screen_heading(const std::vector<ScreenColumn>& columns) {
  std::vector<std::string> rules(columns.size());
  std::ranges::transform(columns, rules.begin(),
                         [](const ScreenColumn& column) { return std::string(column.width, '-'); });
  return fmt::format("{}{}\n", screen_row(columns, 0), fmt::join(rules, std::string(kColumnGap, ' ')));
}

}  // namespace moviola

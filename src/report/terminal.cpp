#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "report/report.hpp"
#include "report/tables.hpp"
#include "report/wording.hpp"

namespace moviola {
namespace {

constexpr std::size_t kScreenWidth = 110;
constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kMostScreenRows = 30;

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

std::string screen_paragraph(std::string_view text, std::size_t indent = 0) {
  std::string out;
  if (text.empty()) return out;
  for (const std::string& line : wrapped_lines(text, kScreenWidth - indent))
    out += std::string(indent, ' ') + line + '\n';
  return out;
}

struct ScreenColumn {
  std::vector<std::string> texts;  ///< The heading first.
  bool numeric = false;
  std::size_t width = 0;
};

ScreenColumn screen_column(const TableColumn& column) {
  ScreenColumn screen{.texts = {column.heading}, .numeric = column.numeric};
  std::size_t spread_width = 0;
  for (const TableEntry& entry : column.entries) spread_width = std::max(spread_width, entry.spread.size());
  for (const TableEntry& entry : column.entries) {
    const bool padded = spread_width > 0 && !entry.text.empty();
    screen.texts.push_back(padded ? fmt::format("{} {} {:>{}}", entry.text, entry.spread.empty() ? " " : "±",
                                                entry.spread, spread_width)
                                  : entry.text);
  }
  for (const std::string& text : screen.texts)
    screen.width = std::max(screen.width, display_width(printable(text)));
  return screen;
}

std::size_t screen_width(const std::vector<ScreenColumn>& columns) {
  std::size_t width = 0;
  for (const ScreenColumn& column : columns) width += (width > 0 ? kColumnGap : 0) + column.width;
  return width;
}

/// Narrows the widest columns of words, whose texts then wrap.
void narrow_to(std::vector<ScreenColumn>& columns, std::size_t width) {
  constexpr std::size_t kNarrowest = 12;
  for (ScreenColumn& column : columns) column.width = std::min(column.width, width);
  while (screen_width(columns) > width) {
    ScreenColumn& widest = *std::ranges::max_element(
        columns, {}, [](const ScreenColumn& column) { return column.numeric ? 0 : column.width; });
    if (widest.numeric || widest.width <= kNarrowest) break;
    --widest.width;
  }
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

/// Columns that do not fit go on in a further block, without the rows that have nothing in it.
std::string screen_table(const TextTable& table) {
  if (table.rows() == 0) return "";
  std::vector<ScreenColumn> columns(table.columns.size());
  std::ranges::transform(table.columns, columns.begin(), screen_column);
  std::vector keys(columns.begin(), columns.begin() + table.key_columns);
  if (screen_width(columns) > kScreenWidth) narrow_to(keys, kScreenWidth * 3 / 5);

  std::string out;
  std::size_t next = table.key_columns;
  do {
    const bool first_block = next == table.key_columns;
    std::vector<ScreenColumn> block = keys;
    while (next < columns.size() &&
           (block.size() == keys.size() ||
            screen_width(block) + kColumnGap + columns[next].width <= kScreenWidth)) {
      block.push_back(columns[next++]);
    }
    narrow_to(block, kScreenWidth);
    out += '\n' + screen_heading(block);
    for (std::size_t row = 1; row <= table.rows(); ++row) {
      const auto filled = [&](const ScreenColumn& column) { return !column.texts[row].empty(); };
      if (first_block || std::any_of(block.begin() + keys.size(), block.end(), filled))
        out += screen_row(block, row);
    }
  } while (next < columns.size());
  return out + screen_paragraph(table.caption);
}

std::string screen_checks(const std::vector<Check>& checks) {
  if (checks.empty()) return "";
  std::vector<TableColumn> table{{"verdict"}, {"figure"}, {"published"}, {"obtained"}, {"rule"}, {"source"}};
  // What rules such as "in the central 99% of repeats: 0.863 to 1.214" share is said once, below the table.
  std::vector<std::string> footnotes;
  for (const Check& check : checks) {
    std::string rule = check.rule;
    if (const std::size_t colon = rule.find(": "); colon != std::string::npos) {
      const std::size_t note = std::ranges::find(footnotes, rule.substr(0, colon)) - footnotes.begin();
      if (note == footnotes.size()) footnotes.push_back(rule.substr(0, colon));
      rule = fmt::format("{} [{}]", rule.substr(colon + 2), note + 1);
    }
    auto column = table.begin();
    for (const std::string& text : {verdict_name(check.verdict), subject_of(check), check.published,
                                    check.obtained, rule, check.source}) {
      (column++)->entries.push_back({.text = text});
    }
  }
  std::vector<ScreenColumn> columns;
  for (const TableColumn& column : table) {
    if (column.filled()) columns.push_back(screen_column(column));
  }
  narrow_to(columns, kScreenWidth);

  std::string out = '\n' + screen_heading(columns);
  const std::size_t indent = columns.front().width + kColumnGap;
  for (std::size_t row = 0; row < checks.size(); ++row) {
    const Check& check = checks[row];
    out += screen_row(columns, row + 1);
    if (!check.claim.empty()) out += screen_paragraph("Claim: " + check.claim, indent);
    if (!check.reason.empty()) out += screen_paragraph("Why: " + check.reason, indent);
  }
  for (std::size_t note = 0; note < footnotes.size(); ++note)
    out += screen_paragraph(fmt::format("[{}] {}", note + 1, footnotes[note]));
  return out + '\n' + tally_of(checks) + '\n';
}

}  // namespace

std::string terminal_summary(const Results& results) {
  const std::vector<Comparison> comparisons = compare_cells(results);
  std::string out = screen_paragraph(heading_of(results)) + screen_paragraph(setting_of(results));
  out += screen_table(summary_table(results, kMostScreenRows));
  constexpr std::size_t kMostComparedRows = 12;
  out += screen_table(comparison_table(
      results, comparisons, results.cells.size() > kMostScreenRows ? kMostComparedRows : kMostScreenRows));
  std::string words;
  for (const std::string& finding : findings_of(results, comparisons)) words += screen_paragraph(finding);
  for (const std::string& note : first_notes(results, kMostScreenRows))
    words += screen_paragraph("Note: " + note);
  return out + (words.empty() ? "" : "\n") + words + screen_checks(results.checks);
}

}  // namespace moviola

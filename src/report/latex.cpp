#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/report.hpp"
#include "report/tables.hpp"
#include "report/wording.hpp"

namespace moviola {
namespace {

std::string latex_text(std::string_view raw) {
  // Brackets and stars are braced, since a row that starts with one would be an option of the \\ before it.
  static const std::map<char, std::string_view> escapes{{'#', R"(\#)"},
                                                        {'$', R"(\$)"},
                                                        {'%', R"(\%)"},
                                                        {'&', R"(\&)"},
                                                        {'_', R"(\_)"},
                                                        {'{', R"(\{)"},
                                                        {'}', R"(\})"},
                                                        {'\\', R"(\textbackslash{})"},
                                                        {'^', R"(\textasciicircum{})"},
                                                        {'~', R"(\textasciitilde{})"},
                                                        {'<', R"(\textless{})"},
                                                        {'>', R"(\textgreater{})"},
                                                        {'|', R"(\textbar{})"},
                                                        {'[', "{[}"},
                                                        {']', "{]}"},
                                                        {'*', "{*}"}};
  std::string out;
  for (const char letter : printable(raw)) {
    const auto escape = escapes.find(letter);
    out += escape == escapes.end() ? std::string_view(&letter, 1) : escape->second;
  }
  return out;
}

std::string latex_numbers(std::string_view raw) {
  std::string out;
  for (const char letter : latex_text(raw))
    out += letter == '-' && !out.ends_with('e') ? "$-$" : std::string_view(&letter, 1);
  return out;
}

std::string latex_entry(const TableEntry& entry, bool numeric) {
  std::string text = numeric ? latex_numbers(entry.text) : latex_text(entry.text);
  if (entry.best) text = R"(\textbf{)" + text + "}";
  return entry.spread.empty() ? text : text + R"( $\pm$ )" + entry.spread;
}

/// A line of figures and, since a page is narrow, a line of their intervals below.
std::string latex_row(const TextTable& table, std::size_t row) {
  std::vector<std::string> figures;
  std::vector<std::string> intervals;
  for (const TableColumn& column : table.columns) {
    const TableEntry& entry = column.entries[row];
    figures.push_back(latex_entry(entry, column.numeric));
    intervals.push_back(entry.interval.empty() ? "" : R"({\footnotesize )" + latex_numbers(entry.interval) + "}");
  }
  const auto line = [](const std::vector<std::string>& entries) {
    return fmt::format("    {} \\\\\n", fmt::join(entries, " & "));
  };
  return line(figures) + (std::ranges::all_of(intervals, &std::string::empty) ? "" : line(intervals));
}

}  // namespace

std::string latex_summary(const Results& results) {
  constexpr std::size_t kMostFiguresOnAPage = 5;
  TextTable table = summary_table(results);
  for (const Prominence kept : {Prominence::checked_or_tuned, Prominence::essential}) {
    if (table.columns.size() > table.key_columns + kMostFiguresOnAPage) split_off(table, kept);
  }
  std::string alignment;
  std::vector<std::string> headings;
  for (const TableColumn& column : table.columns) {
    alignment += column.numeric ? 'r' : 'l';
    headings.push_back(latex_text(column.heading));
  }
  std::string body;
  for (std::size_t row = 0; row < table.rows(); ++row) body += latex_row(table, row);
  const std::string caption =
      heading_of(results) + ". " + setting_of(results) + (table.caption.empty() ? "" : " " + table.caption);
  return fmt::format(R"(% Needs \usepackage{{booktabs}}.
\begin{{table}}
  \centering
  \caption{{{}}}
  \begin{{tabular}}{{{}}}
    \toprule
    {} \\
    \midrule
{}    \bottomrule
  \end{{tabular}}
\end{{table}}
)",
                     latex_text(caption), alignment, fmt::join(headings, " & "), body);
}

}  // namespace moviola

#include <fmt/format.h>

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

std::string latex_entry(const TableEntry& entry, bool numeric) {
  std::string text = latex_text(entry.text);
  if (numeric && text.starts_with('-')) text.replace(0, 1, "$-$");
  if (entry.best) text = R"(\textbf{)" + text + "}";
  return entry.spread.empty() ? text : text + R"( $\pm$ )" + entry.spread;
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
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::vector<std::string> entries;
    entries.reserve(table.columns.size());
    for (const TableColumn& column : table.columns)
      entries.push_back(latex_entry(column.entries[row], column.numeric));
    body += fmt::format("    {} \\\\\n", fmt::join(entries, " & "));
  }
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

#include "report/drawing/figure_files.hpp"

#include <fmt/format.h>

#include <cctype>
#include <fstream>
#include <set>

#include "report/drawing/pdf.hpp"
#include "report/drawing/svg.hpp"
#include "report/latex/latex_text.hpp"
#include "run/output/output_folder.hpp"

namespace moviola {
namespace {

/// A line for each file that was written, by which an earlier figure is told from one that was edited.
constexpr const char* kFigureList = ".moviola-figures";

FileList earlier_figures(const std::filesystem::path& folder) {
  FileList files;
  std::ifstream list(folder / kFigureList);
  WrittenFile written;
  for (std::string name; list >> name >> written.bytes >> written.checksum;) files[name] = written;
  if (!files.empty()) files[kFigureList] = describe_file(folder / kFigureList);
  return files;
}

/// Of letters, digits and hyphens, which every file system and LaTeX take.
std::string figure_name(const std::string& title, std::set<std::string>& taken) {
  constexpr std::size_t kLongestName = 80;
  std::string stem;
  for (const unsigned char letter : title.substr(0, kLongestName)) {
    if (letter < 0x80 && std::isalnum(letter) != 0) {
      stem += static_cast<char>(std::tolower(letter));
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  if (stem.empty()) stem = "figure";
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}-{}", stem, number);
  return name;
}

void stage_figure(OutputFolder& folder, const std::string& name, const Chart& chart) {
  const std::string svg = chart_svg(chart);
  const auto stage = [&](const char* ending, const std::string& text) {
    StagedFile& file = folder.stage(name + ending);
    file.write(text);
    file.close();
  };
  stage(".svg", svg);
  stage(".pdf", pdf_of_svg(svg));
  stage(".tex", latex_source("graphicx", fmt::format(R"(\begin{{figure}}[!htbp]
  \centering
  \includegraphics[width=0.65\linewidth]{{{0}.pdf}}
  \caption{{{1}}}
  \label{{fig:{0}}}
\end{{figure}}
)",
                                                     name, latex_text(chart.title + ". " + chart.caption))));
}

}  // namespace

std::vector<std::filesystem::path> write_figures(const std::filesystem::path& folder,
                                                 std::span<const Article> articles) {
  OutputFolder output(folder, {});
  std::set<std::string> names;
  for (const Article& article : articles) {
    const std::string prefix = articles.size() > 1 ? article.name + " " : "";
    for (const Section& section : article.sections) {
      for (const VerdictCard& card : section.cards) {
        if (card.chart)
          stage_figure(output, figure_name(prefix + "verdict " + card.chart->title, names), *card.chart);
      }
      for (const Chart& chart : section.charts)
        stage_figure(output, figure_name(prefix + chart.title, names), chart);
    }
  }
  std::string list;
  for (const auto& [name, written] : output.staged())
    list += fmt::format("{} {} {}\n", name, written.bytes, written.checksum);
  output.stage(kFigureList).write(list);
  return output.publish(earlier_figures(folder));
}

}  // namespace moviola

#include "report/report.hpp"

namespace moviola {

std::string html_report(std::span<const Results> experiments, std::optional<std::size_t> /*chosen_cell*/) {
  std::string page = "<!doctype html><meta charset=utf-8><title>Results</title><pre>";
  for (const Results& results : experiments) {
    for (const char letter : terminal_summary(results))
      page += letter == '<' ? "&lt;" : letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return page + "</pre>\n";
}

}  // namespace moviola

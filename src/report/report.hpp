#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "evaluation/results.hpp"

namespace moviola {

// Results as text. Of a large grid they show the best cells, and point to summary.csv for the rest.

/// The table, the comparison, the notes and a verdict per published figure, within 110 columns.
std::string terminal_summary(const Results& results);
std::string markdown_summary(const Results& results);
/// Tables for the booktabs package.
std::string latex_summary(const Results& results);

/// The methods section of a paper.
std::string markdown_methods(const Results& results);
std::string latex_methods(const Results& results);

/// A test suite per experiment: a case per expectation, and one that fails if any run did.
std::string junit_xml(std::span<const Results> experiments);

/// One page that opens offline. It shows the predictions of `chosen_cell`, or else of the first in rank.
std::string html_report(std::span<const Results> experiments, std::optional<std::size_t> chosen_cell);

}  // namespace moviola

#pragma once

#include <optional>

#include "report/tables.hpp"

namespace moviola {

/// The primary metric of the best cells, with a row for each step ahead; no rows unless they forecast.
TextTable horizon_table(const Results& results);

/// The first cell in rank whose features' importance was measured, or `preferred` if its was.
std::optional<std::size_t> explained_cell(const Results& results, std::optional<std::size_t> preferred = {});
/// What the importance of a cell's features is, as a caption.
std::string importance_caption(const Results& results, std::size_t cell, std::size_t shown);
/// The ten features that matter most to that cell; no rows if there is none.
TextTable importance_table(const Results& results, std::optional<std::size_t> cell);

TextTable text_table(const ResultTable& table);
/// What follows the comparison in a summary: horizons, importance and Results::tables. Each has rows.
std::vector<TextTable> further_tables(const Results& results);

}  // namespace moviola

#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "report/sections.hpp"

namespace moviola {

/// Writes each chart as SVG, as PDF and as a LaTeX figure with its caption, named after its title. They take
/// the place of the figures written there before. Returns the new names of any other files that were in the
/// way.
std::vector<std::filesystem::path> write_figures(const std::filesystem::path& folder,
                                                 std::span<const Article> articles);

}  // namespace moviola

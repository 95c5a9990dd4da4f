#pragma once

#include <cstdint>
#include <string>

#include "report/charts/chart.hpp"

namespace moviola {

enum class PictureSize : std::uint8_t {
  full,
  card,  ///< Small and without a title, for a verdict's card, whose text says what it shows.
};

/// The one picture of a chart: it stands in the page as it is, and in a file of its own.
std::string chart_svg(const Chart& chart, PictureSize size = PictureSize::full);

}  // namespace moviola

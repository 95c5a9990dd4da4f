#pragma once

#include "report/drawing/pen.hpp"
#include "report/drawing/ruler.hpp"

namespace moviola {

/// The part of a picture that lies between its axes.
struct Plot {
  const Chart& chart;
  Ruler across;
  Ruler up;
  Spot top_left;
  Spot bottom_right;

  [[nodiscard]] double x(double value) const;
  /// Numbers run upwards, and categories downwards.
  [[nodiscard]] double y(double value) const;
};

/// The numbers that the x scale, or else the y scale, must cover.
std::vector<double> covered_numbers(const Chart& chart, bool along_x);

void draw_series(Pen pen, const Plot& plot);
/// The sign by which a legend shows one of the chart's series.
void draw_sample(Pen pen, const Chart& chart, const Series& series, Spot at);

}  // namespace moviola

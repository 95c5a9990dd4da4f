#include "models/kernel/neighbours/rough_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace moviola {

RoughRows::RoughRows(const double* points, std::size_t count, std::size_t width)
    : inputs(width),
      // A sum of d products errs by at most d roundings of the sum of their sizes (Higham 2002, section 3.1).
      doubt(1.25 * static_cast<double>(width + 8) * std::numeric_limits<float>::epsilon()),
      centre(width),
      panels((count + kPanel - 1) / kPanel * kPanel * (width + 1)) {
  // Rounding grows with the distance from the centre. Unlike a mean, a median stays among the rows when a few
  // are far out.
  std::array<double, 15> some{};
  for (std::size_t input = 0; input < width; ++input) {
    for (std::size_t at = 0; at < some.size(); ++at)
      some[at] = points[at * count / some.size() * width + input];
    std::ranges::nth_element(some, some.begin() + some.size() / 2);
    centre[input] = some[some.size() / 2];
  }
  std::vector<double> extents(width);
  for (const double* point = points; point < points + count * width; point += width) {
    for (std::size_t input = 0; input < width; ++input) {
      extents[input] = std::max(extents[input], std::abs(point[input] - centre[input]));
    }
  }
  // The largest value goes to about a million, which leaves room for squares both above and below.
  const double extent = width == 0 ? 0 : std::ranges::max(extents);
  const bool can_scale = extent > 1e-100 && extent < 1e100;
  if (can_scale) {
    scale = std::ldexp(1.0, 20 - std::ilogb(extent));
  } else {
    doubt = 1;
  }
  for (std::size_t row = 0; row < panels.size() / (width + 1); ++row) {
    float* values = &panels[row / kPanel * kPanel * (width + 1) + row % kPanel];
    if (row >= count) values[0] = std::numeric_limits<float>::infinity();
    if (row >= count || !can_scale) continue;
    double squares = 0;
    for (std::size_t input = 0; input < width; ++input) {
      const double value = (points[row * width + input] - centre[input]) * scale;
      values[(input + 1) * kPanel] = static_cast<float>(value);
      squares += value * value;
    }
    values[0] = static_cast<float>((1 - doubt) * squares);
  }
}

double RoughRows::prepare(const double* query, float* out, std::size_t step) const {
  const auto value = [&](std::size_t input) { return (query[input] - centre[input]) * scale; };
  double squares = 0;
  for (std::size_t input = 0; input < inputs; ++input) squares += value(input) * value(input);
  const bool is_held = squares < 1e30 && doubt < 0.125;
  for (std::size_t input = 0; input < inputs; ++input) {
    out[input * step] = is_held ? static_cast<float>(-2 * value(input)) : 0;
  }
  return is_held ? squares : std::numeric_limits<double>::infinity();
}

// A squared distance D is between score + (1 - doubt) |q|^2 and score + (1 + doubt) |q|^2 + 2 doubt |r|^2,
// and |r|^2 is at most 2 |q|^2 + 2 D.
float RoughRows::reach(float score, double query_squares) const {
  constexpr float kLargest = std::numeric_limits<float>::max();
  constexpr double kUnderflow = 1e-25;
  if (std::isinf(query_squares)) return kLargest;
  const double farthest = (score + (1 + 5 * doubt) * query_squares + kUnderflow) / (1 - 4 * doubt);
  const double bound = farthest - (1 - doubt) * query_squares;
  // Raised by more than the conversion can take away.
  return static_cast<float>(std::min<double>(bound + 1e-7 * std::abs(bound), kLargest));
}

}  // namespace moviola

#include "core/declaration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace moviola {

bool Range::contains(double value) const {
  return (low_excluded ? value > low : value >= low) && (high_excluded ? value < high : value <= high);
}

std::string Range::text() const {
  std::vector<std::string> parts;
  if (std::isfinite(low)) parts.push_back(fmt::format("{} {}", low_excluded ? "above" : "at least", low));
  if (std::isfinite(high)) parts.push_back(fmt::format("{} {}", high_excluded ? "below" : "at most", high));
  return fmt::format("{}", fmt::join(parts, " and "));
}

}  // namespace moviola

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace moviola {

/// A list of numbers from a fit, for the report to draw.
struct Curve {
  enum class Kind : std::uint8_t {
    other,
    cumulative_variance,  ///< By principal component.
    tuning,               ///< The best inner score after each step of a stage.
  };

  std::string name;
  std::vector<double> values;
  Kind kind = Kind::other;
};

}  // namespace moviola

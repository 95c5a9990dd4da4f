#pragma once

#include <vector>

#include "core/parameters.hpp"

namespace moviola {

/// `{log: [1e-3, 10], count: 5}` or `{linear: [0, 1]}`, under `sweep` or `tune`.
struct ValueRange {
  double low = 0;
  double high = 0;
  bool logarithmic = false;
  bool whole = false;
  std::size_t count = 0;  ///< 0 when it is continuous.
  Location location;

  /// The value so far along, from 0 to 1. It has 12 digits, so that 0.001 reads as written.
  [[nodiscard]] Node at(double share) const;
  /// The `count` values, without the repeats that rounding makes.
  [[nodiscard]] std::vector<std::string> values() const;
};

ValueRange read_value_range(Parameters& parameters);

}  // namespace moviola

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "evaluation/metrics/tally.hpp"
#include "evaluation/results.hpp"
#include "models/model.hpp"

namespace moviola {

/// What one run (a cell, a repeat and a fold) found.
struct RunRecord {
  std::uint32_t run = 0;
  std::string failure;  ///< Empty if it succeeded.
  std::string cap_reached;
  Tally tally;
  std::map<std::string, std::vector<double>> figures;
  std::map<std::string, std::string> tuned;
  /// Of this fold alone; empty unless it was asked for. Its rows are positions in the problem's table.
  CellDetail detail;
  std::vector<NamedParameter> parameters;  ///< Empty unless they were asked for.

  [[nodiscard]] bool failed() const { return !failure.empty(); }
};

}  // namespace moviola

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "evaluation/record.hpp"

namespace moviola {

/// Whether an expectation's `metric` is about Fit::parameters.
bool names_parameters(const std::string& metric);

struct MeanVector {
  std::vector<double> values;      ///< NaN for a parameter that some run lacks.
  std::vector<std::string> names;  ///< Of parameters.
};

/// The means, over a cell's runs, of the vectors and the named parameters that expectations ask for.
class ReportedVectors {
 public:
  void collect(std::uint32_t cell, const std::string& metric);
  /// Each successful run in turn.
  void add(std::uint32_t cell, const RunRecord& record);
  /// Empty if the runs' vectors differ in length.
  [[nodiscard]] MeanVector mean(std::uint32_t cell, const std::string& metric) const;

 private:
  struct Sum {
    MeanVector total;
    std::vector<double> counts;
    double runs = 0;
    bool uneven = false;
  };

  std::map<std::uint32_t, std::map<std::string, Sum>> sums_;
};

}  // namespace moviola

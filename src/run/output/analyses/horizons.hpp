#pragma once

#include <map>
#include <optional>
#include <vector>

#include "evaluation/metrics/scorecard.hpp"
#include "run/output/csv_files.hpp"

namespace moviola {

/// Writes summary_by_horizon.csv, if any split has a horizon: each metric at each number of steps ahead, over
/// the pooled folds, as a mean over the repeats.
class HorizonFile {
 public:
  HorizonFile(const Plan& plan, OutputFolder& folder);

  void add_repeat(const Scorecard& pooled);
  /// It also fills in Results::by_horizon.
  void end_cell(std::uint32_t cell, Results& results);
  void finish();

 private:
  std::size_t metrics_;
  std::optional<CellCsv> csv_;
  std::map<double, std::vector<double>> sums_;  // By horizon and metric.
};

}  // namespace moviola

#include "run/output/analyses/horizons.hpp"

namespace moviola {

HorizonFile::HorizonFile(const Plan& plan, OutputFolder& folder) : metrics_(plan.metrics.size()) {
  if (!plan.has_horizons) return;
  CsvWriter& header =
      csv_.emplace(folder.stage("summary_by_horizon.csv"), plan.outline).header().text("horizon");
  for (const Metric& metric : plan.metrics) header.text(metric.name);
  csv_->end_row();
}

void HorizonFile::add_repeat(const Scorecard& pooled) {
  for (std::size_t metric = 0; metric < metrics_; ++metric) {
    for (const auto& [horizon, score] : pooled.scores_by_horizon(metric))
      sums_.try_emplace(horizon, metrics_).first->second[metric] += score.value;
  }
}

void HorizonFile::end_cell(std::uint32_t cell, Results& results) {
  constexpr double kMostKeptHorizons = 200;
  if (!csv_) return;
  const double repeats = results.cells[cell].complete_repeats;
  for (const auto& [horizon, sums] : sums_) {
    CsvWriter& row = csv_->row(cell).number(horizon);
    for (const double sum : sums) row.number(sum / repeats);
    csv_->end_row();
    if (horizon < 1 || horizon > kMostKeptHorizons) continue;
    std::vector<double>& kept = results.by_horizon[cell];
    kept.resize(static_cast<std::size_t>(horizon), kUndefined);
    kept.back() = sums.front() / repeats;
  }
  sums_.clear();
}

void HorizonFile::finish() {
  if (csv_) csv_->finish();
}

}  // namespace moviola

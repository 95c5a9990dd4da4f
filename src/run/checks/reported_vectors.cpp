#include "run/checks/reported_vectors.hpp"

#include <algorithm>

namespace moviola {

bool names_parameters(const std::string& metric) {
  return metric == "parameters" || metric == "standard_errors";
}

void ReportedVectors::collect(std::uint32_t cell, const std::string& metric) { sums_[cell][metric]; }

void ReportedVectors::add(std::uint32_t cell, const RunRecord& record) {
  const auto wanted = sums_.find(cell);
  if (wanted == sums_.end()) return;
  for (auto& entry : wanted->second) {
    const std::string& metric = entry.first;
    Sum& sum = entry.second;
    const auto add_at = [&](std::size_t at, double value) {
      sum.counts.resize(std::max(sum.counts.size(), at + 1));
      sum.total.values.resize(sum.counts.size());
      sum.total.values[at] += value;
      ++sum.counts[at];
    };
    if (names_parameters(metric)) {
      std::vector<std::string>& names = sum.total.names;
      for (const NamedParameter& parameter : record.parameters) {
        const std::size_t at = std::ranges::find(names, parameter.name) - names.begin();
        if (at == names.size()) names.push_back(parameter.name);
        add_at(at, metric == "parameters" ? parameter.value : parameter.standard_error);
      }
    } else if (const auto reported = record.figures.find(metric); reported != record.figures.end()) {
      sum.uneven |= sum.runs > 0 && reported->second.size() != sum.counts.size();
      for (std::size_t at = 0; at < reported->second.size(); ++at) add_at(at, reported->second[at]);
    }
    ++sum.runs;
  }
}

MeanVector ReportedVectors::mean(std::uint32_t cell, const std::string& metric) const {
  const Sum& sum = sums_.at(cell).at(metric);
  if (sum.uneven) return {};
  MeanVector mean = sum.total;
  for (std::size_t at = 0; at < mean.values.size(); ++at)
    mean.values[at] = sum.counts[at] == sum.runs ? mean.values[at] / sum.runs : kUndefined;
  return mean;
}

}  // namespace moviola

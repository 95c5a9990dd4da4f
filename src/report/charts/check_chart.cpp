#include <algorithm>
#include <cmath>

#include "report/charts/charts.hpp"
#include "report/wording.hpp"

namespace moviola {
namespace {

Series histogram_of(const std::vector<double>& values) {
  constexpr double kMostBins = 30;
  const auto [least, most] = std::ranges::minmax(values);
  const bool whole = std::ranges::all_of(values, [](double value) { return value == std::round(value); });
  double bins = std::min(kMostBins, std::ceil(2 * std::sqrt(values.size())));
  double width = (most - least) / bins;
  double start = least;
  if (whole) {  // Each bar then covers as many whole numbers as the next.
    width = std::ceil((most - least + 1) / kMostBins);
    bins = std::ceil((most - least + 1) / width);
    start -= 0.5;
  } else if (!(width > 1e-11 * std::abs(most)) || !std::isfinite(width)) {
    return {
        .name = "our repeats", .mark = Mark::bars, .x = {most}, .y = {static_cast<double>(values.size())}};
  }
  Series bars{.name = "our repeats", .mark = Mark::bars};
  for (int bin = 0; bin < bins; ++bin) bars.add(start + (bin + 0.5) * width, 0);
  for (const double value : values)
    ++bars.y[static_cast<std::size_t>(std::min(bins - 1, (value - start) / width))];
  return bars;
}

Series by_position(std::string name, Role role, const std::vector<double>& values) {
  constexpr std::size_t kMostPositions = 500;
  Series dots{.name = std::move(name), .role = role};
  for (const std::size_t position : spaced_positions(values.size(), kMostPositions))
    dots.add(position + 1.0, values[position]);
  return dots;
}

}  // namespace

std::optional<Chart> check_chart(const Check& check) {
  Chart chart{.title = subject_of(check)};
  if (check.repeats.empty() && check.published_values.size() > 1) {
    chart.x.label = "position";
    chart.y.label = check.metric;
    chart.series = {by_position("ours", Role::ours, check.obtained_values),
                    by_position("published", Role::published, check.published_values)};
    return chart;
  }
  std::vector<double> values = check.repeats.empty() ? check.obtained_values : check.repeats;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return std::nullopt;
  chart.x.label = check.metric;
  chart.y.label = "repeats";
  chart.series.push_back(histogram_of(values));
  if (check.repeats.empty()) chart.series.back().name = "ours";
  for (const double published : check.published_values)
    chart.series.push_back(
        {.name = "published", .mark = Mark::rule, .role = Role::published, .x = {published}});
  if (std::isfinite(check.accepted_low) || std::isfinite(check.accepted_high)) {
    chart.series.push_back({.name = "accepted",
                            .mark = Mark::band,
                            .role = Role::reference,
                            .low = {check.accepted_low},
                            .high = {check.accepted_high}});
  }
  return chart;
}

}  // namespace moviola

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "numeric/statistics.hpp"
#include "report/charts/charts.hpp"
#include "report/wording.hpp"

namespace moviola {
namespace {

Chart calibration_chart(const DesignSummary& design, const CellDetail& detail) {
  constexpr std::size_t kBins = 10;
  constexpr std::size_t kMostClasses = CellDetail::kMostShownClasses;
  constexpr double kFewestRows = 5;
  const std::size_t classes = design.class_values.size();
  const std::size_t kept = detail.probabilities.size() / detail.truth.size();
  Chart chart{.title = "Calibration",
              .caption =
                  "How often each outcome happened, by tenths of its forecast probability, with 95% "
                  "intervals. Tenths with fewer than five rows are left out.",
              .x = {.label = "forecast probability"},
              .y = {.label = "observed frequency"}};
  if (classes > kMostClasses)
    chart.caption += fmt::format(" The first {} of {} classes.", kMostClasses, classes);
  for (std::size_t outcome = 0; outcome < std::min(classes, kMostClasses); ++outcome) {
    struct Bin {
      double rows = 0;
      double forecast = 0;
      double happened = 0;
    };
    std::array<Bin, kBins> bins{};
    for (std::size_t row = 0; row < detail.truth.size(); ++row) {
      const double probability = detail.probabilities[row * kept + outcome];
      if (!(probability >= 0) || std::isnan(detail.truth[row])) continue;
      Bin& bin = bins.at(std::min(kBins - 1, static_cast<std::size_t>(probability * kBins)));
      ++bin.rows;
      bin.forecast += probability;
      bin.happened += detail.truth[row] == design.class_values[outcome] ? 1 : 0;
    }
    Series line{.name = design.target + " = " + class_name(design, outcome), .mark = Mark::line};
    for (const auto& [rows, forecast, happened] : bins) {
      if (rows < kFewestRows) continue;
      const auto [low, high] = wilson_interval(happened / rows, rows);
      line.add(forecast / rows, happened / rows, low, high);
    }
    chart.series.push_back(std::move(line));
  }
  chart.series.push_back(
      {.name = "perfect", .mark = Mark::guide, .role = Role::reference, .x = {0, 1}, .y = {0, 1}});
  return chart;
}

Chart curve_chart(const Curve& curve, const std::string& owner) {
  constexpr std::size_t kMostSteps = 500;
  const bool is_tuning = curve.kind == Curve::Kind::tuning;
  const bool is_pca = curve.kind == Curve::Kind::cumulative_variance;
  Series line{.name = curve.name, .mark = Mark::line};
  for (const std::size_t step : spaced_positions(curve.values.size(), kMostSteps))
    line.add(step + 1.0, curve.values[step]);
  return {.title = curve.name,
          .caption = fmt::format("From the first run of {}.", owner),
          .x = {.label = is_pca ? "components" : "step"},
          .y = {.label = is_tuning ? "best inner score so far"
                         : is_pca  ? "share of the variance"
                                   : "value"},
          .series = {line}};
}

}  // namespace

std::vector<Chart> prediction_charts(const DesignSummary& design, const CellDetail& detail) {
  if (std::ranges::none_of(detail.truth, [](double truth) { return std::isfinite(truth); })) return {};
  if (!detail.probabilities.empty()) return {calibration_chart(design, detail)};
  constexpr std::size_t kMostPoints = 2000;
  constexpr std::size_t kMostInSequence = 200;
  Series pairs{.name = "test rows"};
  Series deviations{.name = "predicted minus real"};
  Series real{.name = "real", .mark = Mark::line, .role = Role::overall};
  Series predicted{.name = "predicted", .mark = Mark::line};
  for (const std::size_t row : spaced_positions(detail.truth.size(), kMostPoints)) {
    const double prediction = detail.prediction[row];
    if (std::isnan(detail.truth[row] - prediction)) continue;
    pairs.add(detail.truth[row], prediction);
    deviations.add(row + 1.0, prediction - detail.truth[row]);
    real.add(row + 1.0, detail.truth[row]);
    predicted.add(row + 1.0, prediction);
  }
  if (pairs.x.empty()) return {};
  const std::string caption = pairs.x.size() < detail.truth.size()
                                  ? fmt::format("{} of the {}: evenly spaced, where both values are known.",
                                                pairs.x.size(), counted(detail.truth.size(), "test row"))
                                  : "";
  const auto guide = [](std::string name, std::vector<double> x, std::vector<double> y) {
    return Series{std::move(name), Mark::guide, Role::reference, std::move(x), std::move(y)};
  };
  const auto [least, most] = std::ranges::minmax(pairs.x);
  const Scale in_order{.label = "test row, in the table's order"};
  std::vector<Chart> charts{{"Predicted against real",
                             caption,
                             {"real " + design.target},
                             {"predicted"},
                             {pairs, guide("perfect", {least, most}, {least, most})}}};
  if (detail.truth.size() <= kMostInSequence)
    charts.push_back(
        {"Real and predicted, row by row", caption, in_order, {design.target}, {real, predicted}});
  charts.push_back({"Deviations",
                    caption,
                    in_order,
                    {"predicted minus real"},
                    {deviations, guide("perfect", {1, deviations.x.back()}, {0, 0})}});
  return charts;
}

std::vector<Chart> curve_charts(const Results& results, std::size_t cell) {
  constexpr std::size_t kMostCurves = 12;
  std::vector<std::size_t> owners = ranked_cells(results);
  owners.insert(owners.begin(), cell);
  std::vector<Chart> charts;
  std::set<std::string> names;
  for (const std::size_t owner : owners) {
    const auto detail = results.details.find(owner);
    if (detail == results.details.end()) continue;
    for (const Curve& curve : detail->second.curves) {
      if (charts.size() < kMostCurves && curve.values.size() > 1 && names.insert(curve.name).second)
        charts.push_back(curve_chart(curve, short_cell_name(results, owner)));
    }
  }
  return charts;
}

}  // namespace moviola

#include "report/charts/chart.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>

#include "data/csv/csv_writer.hpp"

namespace moviola {
namespace {

double number_at(const std::vector<double>& values, std::size_t point) {
  return point < values.size() ? values[point] : std::numeric_limits<double>::quiet_NaN();
}

void write_coordinate(CsvWriter& csv, const Scale& scale, const std::vector<double>& values,
                      std::size_t point) {
  if (scale.categories.empty() || point >= values.size()) {
    csv.number(number_at(values, point));
  } else {
    csv.text(scale.categories.at(static_cast<std::size_t>(values[point])));
  }
}

nlohmann::json scale_json(const Scale& scale) {
  return {{"label", scale.label}, {"categories", scale.categories}, {"logarithmic", scale.logarithmic}};
}

nlohmann::json series_json(const Series& series) {
  constexpr std::array kMarks{"dots", "line", "bars", "guide", "rule", "band", "box", "tiles"};
  constexpr std::array kRoles{"ours", "published", "overall", "reference"};
  return {{"name", series.name},
          {"mark", kMarks.at(static_cast<std::size_t>(series.mark))},
          {"role", kRoles.at(static_cast<std::size_t>(series.role))},
          {"x", series.x},
          {"y", series.y},
          {"low", series.low},
          {"high", series.high},
          {"value", series.value}};
}

}  // namespace

void Series::add(double at_x, double at_y) {
  x.push_back(at_x);
  y.push_back(at_y);
}

void Series::add(double at_x, double at_y, double from, double to) {
  add(at_x, at_y);
  low.push_back(from);
  high.push_back(to);
}

std::string chart_csv(const Chart& chart) {
  const bool intervals =
      std::ranges::any_of(chart.series, [](const Series& series) { return !series.low.empty(); });
  CsvWriter csv;
  csv.text("series")
      .text(chart.x.label.empty() ? "x" : chart.x.label)
      .text(chart.y.label.empty() ? "y" : chart.y.label);
  if (intervals) csv.text("low").text("high");
  if (!chart.value_label.empty()) csv.text(chart.value_label);
  csv.end_row();
  for (const Series& series : chart.series) {
    for (std::size_t point = 0; point < std::max(series.x.size(), series.low.size()); ++point) {
      csv.text(series.name);
      write_coordinate(csv, chart.x, series.x, point);
      write_coordinate(csv, chart.y, series.y, point);
      if (intervals) csv.number(number_at(series.low, point)).number(number_at(series.high, point));
      if (!chart.value_label.empty()) csv.number(number_at(series.value, point));
      csv.end_row();
    }
  }
  return std::move(csv.buffer);
}

std::string charts_json(const std::vector<const Chart*>& charts) {
  auto all = nlohmann::json::array();
  for (const Chart* chart : charts) {
    auto& entry = all.emplace_back(nlohmann::json{{"title", chart->title},
                                                  {"x", scale_json(chart->x)},
                                                  {"y", scale_json(chart->y)},
                                                  {"lowerIsDarker", chart->lower_is_darker},
                                                  {"csv", chart_csv(*chart)},
                                                  {"series", nlohmann::json::array()}});
    for (const Series& series : chart->series) entry["series"].push_back(series_json(series));
  }
  std::string safe;
  for (const char letter : all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    if (letter == '<') {
      safe += "\\u003c";
    } else {
      safe += letter;
    }
  }
  return safe;
}

std::vector<std::size_t> spaced_positions(std::size_t count, std::size_t most) {
  std::vector<std::size_t> positions(std::min(count, most));
  for (std::size_t step = 1; step < positions.size(); ++step)
    positions[step] = step * (count - 1) / (positions.size() - 1);
  return positions;
}

}  // namespace moviola

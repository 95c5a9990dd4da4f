#include "evaluation/metrics/metric.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evaluation/metrics/tally.hpp"

namespace moviola {

Registry<Component<Metric>>& metrics() {
  static Registry<Component<Metric>> registry("metric", summed_metrics());
  return registry;
}

std::vector<Metric> read_metrics(const std::vector<Node>& listed) {
  const auto type_of = [](const Node& node) { return component_type(node, "metric", "").text; };
  std::vector<Metric> all;
  for (const Node& node : listed) {
    Metric metric = metrics().make(node);
    metric.name = type_of(node);
    metric.keys = node.canonical();
    metric.needs_order |= metric.uses == Metric::Uses::value;
    if (std::ranges::count(listed, metric.name, type_of) > 1) {
      const Node options = node.without("type");
      for (const auto& [key, value] : options.entries()) metric.name += "_" + value.flow();
    }
    if (std::ranges::count(all, metric.name, &Metric::name) > 0) {
      throw InputError(node.location(), fmt::format("the metric '{}' is listed twice", metric.name));
    }
    all.push_back(std::move(metric));
  }
  return all;
}

}  // namespace moviola

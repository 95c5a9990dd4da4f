#include "spec/learner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spec/grid.hpp"
#include "spec/value_range.hpp"

namespace moviola {
namespace {

using TunedVisitor = std::function<Node(const Node& tuned, const std::string& key)>;

/// `node` with each outermost `{tune: ...}` replaced, in the order written.
Node replace_tuned(const Node& node, const std::string& key, const TunedVisitor& replace) {
  if (node.find("tune") != nullptr) return replace(node, key);
  if (!node.is_map() && !node.is_list()) return node;
  std::vector<Node> items = node.items();
  std::vector<Node::Entry> entries = node.entries();
  for (std::size_t at = 0; at < items.size(); ++at) {
    items[at] = replace_tuned(items[at], dotted(key, fmt::to_string(at)), replace);
  }
  for (auto& [name, value] : entries) value = replace_tuned(value, dotted(key, name.text), replace);
  return node.is_list() ? Node::list(std::move(items), node.location())
                        : Node::map(std::move(entries), node.location());
}

bool has_tuned(const Node& node) {
  return node.find("tune") != nullptr || std::ranges::any_of(node.items(), has_tuned) ||
         std::ranges::any_of(node.entries(), has_tuned, &Node::Entry::value);
}

/// So that the order in which the keys were written does not reach the order of the candidates.
Node with_sorted_keys(const Node& node) {
  if (!has_tuned(node)) return node;
  std::vector<Node> items = node.items();
  std::vector<Node::Entry> entries = node.entries();
  for (Node& item : items) item = with_sorted_keys(item);
  for (auto& [name, value] : entries) value = with_sorted_keys(value);
  std::ranges::sort(entries, {}, [](const Node::Entry& entry) {
    return std::pair(entry.key.text != "type", entry.key.text);
  });
  return node.is_list() ? Node::list(std::move(items), node.location())
                        : Node::map(std::move(entries), node.location());
}

TunedKey read_tuned_key(const Node& node, const std::string& key) {
  TunedKey tuned{.key = key, .location = node.location(), .is_numeric = true};
  const Node& values = *node.find("tune");
  if (values.is_map() && values.find("count") == nullptr && node.entries().size() == 1) {
    tuned.value = [range = Parameters::read(values, "range", read_value_range)](double at) {
      return range.at(at);
    };
    return tuned;
  }
  // Candidates may be whole components with tuned values of their own, which a grid lists in full.
  const auto candidates = std::make_shared<const Grid>(with_sorted_keys(node), "tune");
  tuned.levels = candidates->size();
  tuned.is_numeric =
      std::ranges::all_of(values.items(), [](const Node& item) { return item.number().has_value(); });
  tuned.value = [candidates](double at) {
    return candidates->cell(std::min<std::size_t>(at * candidates->size(), candidates->size() - 1));
  };
  return tuned;
}

}  // namespace

Learner make_learner(const Node& pipeline, TuningOptions tuning, const PipelineContext& context) {
  Learner learner{.tuning = std::move(tuning)};
  if (!has_tuned(pipeline)) {
    learner.pipeline = [pipeline, context](const std::vector<Node>&) {
      return make_pipeline(pipeline, context);
    };
    return learner;
  }
  replace_tuned(pipeline, "", [&](const Node& tuned, const std::string& key) {
    learner.keys.push_back(read_tuned_key(tuned, key));
    return tuned;
  });
  learner.pipeline = [pipeline, context](const std::vector<Node>& values) {
    auto next = values.begin();
    return make_pipeline(
        replace_tuned(pipeline, "", [&](const Node&, const std::string&) { return *next++; }), context);
  };
  return learner;
}

}  // namespace moviola

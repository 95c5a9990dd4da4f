#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/node.hpp"
#include "evaluation/results.hpp"

namespace moviola {

/// The product of a tree's sweeps. Cells are built on request, so a large grid takes no memory. The first
/// sweep varies slowest, and one inside a swept mapping applies to that mapping alone.
class Grid {
 public:
  /// `marker` is "sweep", or "tune" for the candidates of a tuned value. `root_key` names a sweep that is the
  /// whole tree, and is no part of the keys inside it.
  Grid(const Node& tree, std::string marker, const std::string& root_key = "");

  [[nodiscard]] std::size_t size() const { return root_.size; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  /// The tree with every sweep replaced by a value. `choices`, unless it is empty, receives the position in
  /// Axis::labels for each axis that applies.
  [[nodiscard]] Node cell(std::size_t index, std::span<std::int32_t> choices = {}) const;

 private:
  struct Branch {
    Node node;
    std::size_t size = 1;
    std::vector<Branch> children;  // None where nothing below is swept.
    // Of a sweep, whose children are its values:
    std::size_t axis = 0;
    std::vector<std::int32_t> labels;
    std::vector<std::size_t> starts;
    bool is_range = false;  // Then it has no children, since its labels are its values.
  };

  Branch build(const Node& node, const std::string& key);
  Branch build_sweep(const Node& node, const std::string& axis_key, const std::string& key);
  [[nodiscard]] Node resolve(const Branch& branch, std::size_t index, std::span<std::int32_t> choices) const;
  std::int32_t label_position(std::size_t axis, std::string label);

  std::string marker_;
  std::vector<Axis> axes_;
  std::vector<std::unordered_map<std::string, std::int32_t>> label_positions_;
  Branch root_;
};

/// "model" and "kernel" make "model.kernel".
std::string dotted(const std::string& prefix, const std::string& key);

}  // namespace moviola

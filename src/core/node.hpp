#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/json.hpp"

namespace moviola {

/// A value of a spec and where it was written. Immutable, and cheap to copy. A scalar stays text until a
/// declared parameter says what it is, so a column named `no` is never a Boolean.
class Node {
 public:
  enum class Kind { null, scalar, list, map };
  struct Entry;

  explicit Node(Location location = {});
  static Node scalar(std::string text, Location location = {});
  static Node list(std::vector<Node> items, Location location = {});
  static Node map(std::vector<Entry> entries, Location location = {});

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_null() const { return kind() == Kind::null; }
  [[nodiscard]] bool is_scalar() const { return kind() == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind() == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind() == Kind::map; }
  [[nodiscard]] const Location& location() const;
  /// Each of these is empty for a node of another kind.
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::vector<Node>& items() const;
  [[nodiscard]] const std::vector<Entry>& entries() const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] const Node* find(std::string_view key) const;

  /// This mapping with `key` set, or removed.
  [[nodiscard]] Node with(const Name& key, const Node& value) const;
  [[nodiscard]] Node without(std::string_view key) const;

  /// One line of YAML for people: `{type: rbf, gamma: 1}`.
  [[nodiscard]] std::string flow() const;
  /// Whether `5e-4` and `0.0005` count as one. As names they do not: `1.1` and `1.10` may be two columns.
  enum class Numbers { as_written, by_value };
  /// Equal for two ways of writing one value: keys are sorted, and `{type: x}` is `x`.
  [[nodiscard]] std::string canonical(Numbers numbers = Numbers::as_written) const;
  [[nodiscard]] Json json() const;

 private:
  struct Data;
  explicit Node(Data data);
  std::shared_ptr<const Data> data_;
};

struct Node::Entry {
  Name key;
  Node value;
};

}  // namespace moviola

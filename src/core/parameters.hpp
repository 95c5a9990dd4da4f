#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/declaration.hpp"
#include "core/node.hpp"

namespace moviola {

/// In place of a default: the key must be given.
inline constexpr std::nullopt_t kRequired = std::nullopt;

/// Reads a mapping of a spec. To read a parameter is to declare it: a component has one function that asks
/// for each of its parameters, unconditionally, and that function both parses a spec and, run without one,
/// lists the declarations. It must therefore only fill in options; a missing required key reads as zero or
/// empty, and is reported when the function returns. Keys must outlive the reader, as literals do.
class Parameters {
 public:
  using Key = std::string_view;
  using Help = std::string_view;

  /// Runs `reader` on `mapping`, then rejects unknown keys, missing keys and failed requirements.
  template <class Reader>
  static auto read(const Node& mapping, std::string_view owner, Reader&& reader) {
    Parameters parameters(mapping, owner, nullptr);
    auto result = reader(parameters);
    parameters.finish();
    return result;
  }

  template <class Reader>
  static std::vector<Declaration> describe(Reader&& reader) {
    std::vector<Declaration> declarations;
    Parameters parameters(Node(), "", &declarations);
    reader(parameters);
    return declarations;
  }

  double real(Key key, std::optional<double> fallback, Range range, Help help);
  std::optional<double> optional_real(Key key, Range range, Help help);
  std::vector<double> reals(Key key, const std::vector<double>& fallback, Range range, Help help);
  int integer(Key key, std::optional<int> fallback, Range range, Help help);
  std::optional<int> optional_integer(Key key, Range range, Help help);
  std::vector<int> integers(Key key, const std::vector<int>& fallback, Range range, Help help);
  bool flag(Key key, bool fallback, Help help);
  Name name(Key key, std::optional<std::string_view> fallback, Help help);
  std::optional<Name> optional_name(Key key, Help help);
  std::vector<Name> names(Key key, Help help);
  /// A value that the caller checks itself; `help` says what forms it takes.
  std::optional<Node> node(Key key, Help help);

  /// One of several words, the first by default.
  template <class T>
  T choice(Key key, std::initializer_list<std::pair<std::string_view, T>> choices, Help help) {
    std::vector<std::string_view> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    return std::data(choices)[choice_index(key, words, help)].second;
  }

  /// A nested mapping, read as an empty one when it is absent.
  template <class Reader>
  auto group(Key key, Help help, Reader&& reader) {
    const Node* value = take_group(key, false, help, reader);
    if (declarations_ == nullptr) return read(value != nullptr ? *value : Node(location()), key, reader);
    Parameters blank(Node(), key, nullptr);
    return reader(blank);
  }

  /// A list of nested mappings.
  template <class Reader>
  auto groups(Key key, Help help, Reader&& reader) {
    std::vector<decltype(reader(*this))> results;
    for (const Node& item : as_list(take_group(key, true, help, reader))) {
      results.push_back(read(item, key, reader));
    }
    return results;
  }

  /// `name` or `{type: name, ...}` from a Registry. Without a fallback it is empty when absent.
  template <class Registry>
  auto component(Key key, const Registry& registry, std::string_view fallback, Help help) {
    const Node* value = take_component(key, registry.family(), fallback, false, help);
    if (value != nullptr) return registry.make(*value);
    if (fallback.empty()) return typename Registry::Product();
    return registry.make(Node::scalar(std::string(fallback), location()));
  }

  template <class Registry>
  auto components(Key key, const Registry& registry, Help help) {
    std::vector<typename Registry::Product> results;
    for (const Node& item : as_list(take_component(key, registry.family(), "", true, help))) {
      results.push_back(registry.make(item));
    }
    return results;
  }

  /// A rule between parameters, reported at `key` (or at the mapping, when the key is absent).
  void require(bool holds, Key key, std::string_view message);
  [[nodiscard]] bool has(Key key) const { return mapping_.find(key) != nullptr; }
  /// Of the key's value, or else of the mapping.
  [[nodiscard]] const Location& location(Key key = "") const;

 private:
  using Type = Declaration::Type;

  Parameters(Node mapping, std::string_view owner, std::vector<Declaration>* declarations);
  void finish() const;

  /// Declares the key, and returns its value if it was given.
  const Node* take(Key key, Type type, bool required, Help help,
                   const std::function<void(Declaration&)>& detail = {});
  const Node* take_group(Key key, bool list, Help help, const std::function<void(Parameters&)>& reader);
  const Node* take_component(Key key, std::string_view family, std::string_view fallback, bool list,
                             Help help);
  std::optional<double> number(Key key, Type type, std::optional<double> fallback, bool required, Range range,
                               Help help);
  std::vector<double> numbers(Key key, Type type, const std::vector<double>& fallback, Range range,
                              Help help);
  std::size_t choice_index(Key key, const std::vector<std::string_view>& words, Help help);
  static std::vector<Node> as_list(const Node* value);

  Node mapping_;
  std::string_view owner_;
  std::vector<Declaration>* declarations_;
  std::vector<Key> known_;
  std::optional<InputError> deferred_;  // A misspelt key explains a missing one, so it is reported first.
};

/// A path from a spec, relative to the file that says it.
std::filesystem::path resolve_path(const Name& path);

}  // namespace moviola

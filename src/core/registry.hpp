#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/parameters.hpp"
#include "core/text.hpp"

namespace moviola {

/// A named thing that a spec can ask for. Families whose entries need more have a struct of their own with
/// these three members.
template <class Product>
struct Component {
  std::string name;
  std::string help;
  std::function<Product(Parameters&)> make;
};

/// The type of `name` or `{type: name, ...}`; `implied_type` stands in for a missing `type`.
Name component_type(const Node& node, std::string_view family, std::string_view implied_type);

/// The components of one family: the models, the kernels, the splits.
template <class Entry>
class Registry {
 public:
  using Product = typename decltype(Entry::make)::result_type;

  Registry(std::string family, std::vector<Entry> entries, std::string implied_type = "")
      : family_(std::move(family)), implied_type_(std::move(implied_type)) {
    for (Entry& entry : entries) add(std::move(entry));
  }

  [[nodiscard]] const std::string& family() const { return family_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Throws InputError if the name is taken.
  void add(Entry entry) {
    if (contains(entry.name)) {
      throw InputError("there is a " + family_ + " named '" + entry.name + "' already; choose another name");
    }
    entries_.push_back(std::move(entry));
  }
  [[nodiscard]] bool contains(std::string_view name) const {
    return std::ranges::find(entries_, name, &Entry::name) != entries_.end();
  }

  [[nodiscard]] const Entry& find(const Name& name) const {
    for (const Entry& entry : entries_) {
      if (entry.name == name.text) return entry;
    }
    std::vector<std::string> names;
    for (const Entry& entry : entries_) names.push_back(entry.name);
    throw InputError(name.location, unknown_name(family_, name.text, names));
  }

  [[nodiscard]] Product make(const Node& node) const {
    const Entry& entry = find(component_type(node, family_, implied_type_));
    return Parameters::read(node.is_map() ? node.without("type") : Node(node.location()), entry.name,
                            entry.make);
  }

  [[nodiscard]] FamilyDescription describe() const {
    FamilyDescription description{family_, implied_type_, {}};
    for (const Entry& entry : entries_) {
      description.components.push_back({entry.name, entry.help, Parameters::describe(entry.make)});
    }
    return description;
  }

 private:
  std::string family_;
  std::string implied_type_;
  std::vector<Entry> entries_;
};

}  // namespace moviola

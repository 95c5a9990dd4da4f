#include "core/node.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace moviola {

struct Node::Data {
  Kind kind = Kind::null;
  Location location;
  std::string text;
  std::vector<Node> items;
  std::vector<Entry> entries;
};

Node::Node(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}
Node::Node(Location location) : Node(Data{.location = std::move(location)}) {}

Node Node::scalar(std::string text, Location location) {
  return Node(Data{.kind = Kind::scalar, .location = std::move(location), .text = std::move(text)});
}
Node Node::list(std::vector<Node> items, Location location) {
  return Node(Data{.kind = Kind::list, .location = std::move(location), .items = std::move(items)});
}
Node Node::map(std::vector<Entry> entries, Location location) {
  return Node(Data{.kind = Kind::map, .location = std::move(location), .entries = std::move(entries)});
}

Node::Kind Node::kind() const { return data_->kind; }
const Location& Node::location() const { return data_->location; }
const std::string& Node::text() const { return data_->text; }
const std::vector<Node>& Node::items() const { return data_->items; }
const std::vector<Node::Entry>& Node::entries() const { return data_->entries; }
std::optional<double> Node::number() const { return parse_number(text()); }

const Node* Node::find(std::string_view key) const {
  for (const Entry& entry : entries()) {
    if (entry.key.text == key) return &entry.value;
  }
  return nullptr;
}

Node Node::with(const Name& key, const Node& value) const {
  std::vector<Entry> changed = entries();
  const auto found = std::ranges::find(changed, key.text, [](const Entry& entry) { return entry.key.text; });
  if (found == changed.end()) {
    changed.push_back({key, value});
  } else {
    *found = {key, value};
  }
  return map(std::move(changed), location());
}

Node Node::without(std::string_view key) const {
  if (find(key) == nullptr) return *this;
  std::vector<Entry> kept = entries();
  std::erase_if(kept, [&](const Entry& entry) { return entry.key.text == key; });
  return map(std::move(kept), location());
}

std::string Node::flow() const {
  if (is_null()) return "null";
  if (is_scalar()) return text();
  std::vector<std::string> parts;
  for (const Node& item : items()) parts.push_back(item.flow());
  for (const auto& [key, value] : entries()) parts.push_back(key.text + ": " + value.flow());
  return is_list() ? fmt::format("[{}]", fmt::join(parts, ", "))
                   : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string Node::canonical(Numbers numbers) const {
  if (is_null()) return "~";
  if (is_scalar()) {
    const auto value = numbers == Numbers::by_value ? number() : std::nullopt;
    return value ? format_number(*value) : fmt::format("{}'{}", text().size(), text());
  }
  if (entries().size() == 1 && find("type") != nullptr) return find("type")->canonical(numbers);
  std::vector<std::string> parts;
  for (const Node& item : items()) parts.push_back(item.canonical(numbers));
  for (const auto& [key, value] : entries()) {
    parts.push_back(fmt::format("{}'{}:{}", key.text.size(), key.text, value.canonical(numbers)));
  }
  if (is_map()) std::ranges::sort(parts);
  return fmt::format("{}{})", is_list() ? '[' : '{', fmt::join(parts, ","));
}

Json Node::json() const {
  if (is_null()) return nullptr;
  if (is_scalar()) {
    if (text() == "true" || text() == "false") return text() == "true";
    const auto value = number();
    if (!value) return text();
    const Json literal = Json::parse(text(), nullptr, false);
    return literal.is_number() ? literal : Json(text());
  }
  Json json = is_list() ? Json::array() : Json::object();
  for (const Node& item : items()) json.push_back(item.json());
  for (const auto& [key, value] : entries()) json[key.text] = value.json();
  return json;
}

}  // namespace moviola

#include "spec/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/limits.hpp"
#include "data/fetch/files.hpp"
#include "spec/yaml.hpp"

namespace moviola {
namespace {

const Node* alternatives_of(const Node& node) {
  const Node* sweep = node.find("sweep");
  return sweep != nullptr ? sweep : node.find("tune");
}

Node as_component_mapping(const Node& name) {
  return Node::map({{{"type", name.location()}, name}}, name.location());
}

std::string read_spec_text(const std::filesystem::path& path, const std::string& shown) {
  std::string bytes;
  read_blocks(path, [&](std::string_view block) {
    bytes += block;
    if (bytes.size() > kMaxSpecBytes) {
      throw InputError(fmt::format("{}: the spec is past the limit of {} MiB", shown, kMaxSpecBytes / kMiB));
    }
  });
  std::string text;
  TextDecoder decoder("utf-8", shown);
  if (!decoder.decode(bytes, text) || !decoder.complete()) {
    throw InputError(
        fmt::format("{}:{}: this is not UTF-8; save the spec as UTF-8", shown, count_line_ends(text) + 1));
  }
  return text;
}

Node load_file(SpecSources& sources, const std::filesystem::path& path,
               std::vector<std::filesystem::path> chain) {
  const std::filesystem::path found = sources.base / path;
  if (!sources.texts.contains(path)) sources.texts[path] = read_spec_text(found, path);
  Node root = parse_yaml({path, found.parent_path(), sources.texts[path]});
  if (!root.is_map())
    throw InputError(
        root.location(),
        "a spec is a mapping, with keys such as 'dataset' and 'model'; `runner init DATA` writes one");
  const Node* extends = root.find("extends");
  if (extends == nullptr) return root;

  if (!extends->is_scalar()) throw InputError(extends->location(), "'extends' must be the path of a spec");
  const std::filesystem::path parent = path.parent_path() / extends->text();
  if (!sources.texts.contains(parent) && !std::filesystem::exists(sources.base / parent)) {
    throw InputError(extends->location(), fmt::format("there is no file {}", parent.string()));
  }
  chain.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(found)));
  if (std::ranges::count(
          chain, std::filesystem::weakly_canonical(std::filesystem::absolute(sources.base / parent))) > 0) {
    throw InputError(extends->location(), fmt::format("'extends' makes a cycle back to {}", parent.string()));
  }
  if (chain.size() > kMaxExtendsDepth) {
    throw InputError(extends->location(),
                     fmt::format("'extends' is past the limit of {} files deep", kMaxExtendsDepth));
  }
  // A name is not inherited, or the two specs would write to one folder.
  return overlay(load_file(sources, parent, std::move(chain)).without("name"), root.without("extends"));
}

Node assign(const Node& tree, std::span<const Name> path, const Node& value) {
  if (path.empty()) return value;
  const Name& key = path.front();
  if (const Node* choices = alternatives_of(tree);
      choices != nullptr && key.text != "sweep" && key.text != "tune") {
    if (!choices->is_list()) throw InputError(key.location, fmt::format("a range has no key '{}'", key.text));
    std::vector<Node> changed;
    for (const Node& choice : choices->items()) changed.push_back(assign(choice, path, value));
    return tree.with(tree.entries().front().key, Node::list(std::move(changed), choices->location()));
  }
  if (tree.is_list()) {
    std::vector<Node> items = tree.items();
    for (std::size_t at = 0; at < items.size(); ++at) {
      if (key.text != fmt::to_string(at)) continue;
      items[at] = assign(items[at], path.subspan(1), value);
      return Node::list(std::move(items), tree.location());
    }
    throw InputError(key.location, fmt::format("'{}' is no position in a list of {}, counting from 0",
                                               key.text, items.size()));
  }
  if (tree.is_scalar()) return assign(as_component_mapping(tree), path, value);
  if (path.size() == 1 && value.is_null()) return tree.without(key.text);
  const Node* child = tree.find(key.text);
  return tree.with(key, assign(child != nullptr ? *child : Node(key.location), path.subspan(1), value));
}

}  // namespace

Node overlay(const Node& base, const Node& over) {
  if (!over.is_map() || alternatives_of(over) != nullptr || alternatives_of(base) != nullptr) return over;
  Node merged = base.is_scalar() ? as_component_mapping(base) : base;
  const Node* type = over.find("type");
  const Node* base_type = merged.find("type");
  if (!merged.is_map() || (type != nullptr && (base_type == nullptr || base_type->text() != type->text())))
    return over;
  for (const auto& [key, value] : over.entries()) {
    const Node* below = merged.find(key.text);
    if (below == nullptr) {
      merged = merged.with(key, value);
    } else {
      merged = value.is_null() ? merged.without(key.text) : merged.with(key, overlay(*below, value));
    }
  }
  return Node::map(merged.entries(), over.location());
}

Node apply_overrides(Node tree, const std::vector<std::string>& overrides,
                     const std::filesystem::path& base) {
  for (const std::string& text : overrides) {
    const auto source = std::make_shared<const SourceText>(SourceText{"--set", base, text});
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError({source, 1, 1}, "--set takes KEY=VALUE");
    std::vector<Name> path;
    for (std::size_t start = 0; start <= equals;) {
      const std::size_t end = std::min(text.find('.', start), equals);
      path.push_back({text.substr(start, end - start), {source, 1, static_cast<int>(start) + 1}});
      start = end + 1;
    }
    if (path.size() > kMaxSpecDepth) {
      throw InputError({source, 1, 1},
                       fmt::format("the key is nested past the limit of {} levels", kMaxSpecDepth));
    }
    tree = assign(tree, path, parse_yaml({"--set " + text.substr(0, equals), base, text.substr(equals + 1)}));
  }
  return tree;
}

Node load_document(SpecSources& sources) {
  return apply_overrides(load_file(sources, sources.path, {}), sources.overrides, sources.base);
}

}  // namespace moviola

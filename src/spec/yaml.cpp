#include "spec/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/limits.hpp"

namespace moviola {
namespace {

/// Builds the tree from the parser's events. yaml-cpp's own tree hides repeated keys and can hold cycles.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::shared_ptr<const SourceText> source) : source_(std::move(source)) {}

  [[nodiscard]] Location locate(const YAML::Mark& mark) const {
    return {source_, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
  }
  [[nodiscard]] Node root() const { return root_.value_or(Node(Location{source_, 1, 1})); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // An empty value's mark is on the next token, so it takes its key's place.
    const bool follows_key = !open_.empty() && open_.back().is_map && open_.back().children.size() % 2 == 1;
    add({Node(follows_key ? open_.back().children.back().location() : locate(mark))}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag == "!") require_closed_quote(mark);
    add({Node::scalar(value, locate(mark))}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw InputError(locate(mark), "this alias refers to a value that contains it");
    count(found->second.values - 1, locate(mark));
    require_depth(open_.size() + found->second.depth, locate(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, false);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, true);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Built {
    Node node;
    std::size_t values = 1;
    std::size_t depth = 0;
  };
  struct Open {
    Location location;
    YAML::anchor_t anchor;
    bool is_map;
    std::vector<Node> children;
    std::size_t values = 1;
    std::size_t depth = 1;
  };

  /// yaml-cpp lets an unclosed quote swallow the rest of the file.
  void require_closed_quote(const YAML::Mark& mark) const {
    const std::string& text = source_->text;
    const auto start = static_cast<std::size_t>(mark.pos);
    if (start >= text.size() || (text[start] != '"' && text[start] != '\'')) return;
    for (std::size_t at = start + 1; at < text.size(); ++at) {
      if (text[at] == text[start]) return;
      if (text[at] == '\\' && text[start] == '"') ++at;
    }
    throw InputError(locate(mark), "this quote is never closed");
  }

  static void require_depth(std::size_t depth, const Location& location) {
    if (depth <= kMaxSpecDepth) return;
    throw InputError(location, fmt::format("the spec is nested past the limit of {} levels", kMaxSpecDepth));
  }

  void count(std::size_t values, const Location& location) {
    values_ += values;
    if (values_ <= kMaxSpecValues) return;
    throw InputError(location, fmt::format("the spec is past the limit of {} values, with aliases expanded",
                                           kMaxSpecValues));
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, bool is_map) {
    require_depth(open_.size() + 1, locate(mark));
    open_.push_back({locate(mark), anchor, is_map, {}});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    Node node = closed.is_map ? mapping(closed) : Node::list(std::move(closed.children), closed.location);
    add({std::move(node), closed.values, closed.depth}, closed.anchor);
  }

  static Node mapping(const Open& closed) {
    std::vector<Node::Entry> entries;
    std::map<std::string, int> lines;
    std::vector<Node> bases;
    for (std::size_t at = 0; at + 1 < closed.children.size(); at += 2) {
      const Node& key = closed.children[at];
      const Node& value = closed.children[at + 1];
      if (!key.is_scalar()) throw InputError(key.location(), "a key must be a name");
      if (const auto [first, added] = lines.emplace(key.text(), key.location().line); !added) {
        throw InputError(key.location(), fmt::format("the key '{}' is given twice, on lines {} and {}",
                                                     key.text(), first->second, key.location().line));
      }
      if (key.text() == "<<") {
        bases = value.is_list() ? value.items() : std::vector<Node>{value};
      } else {
        entries.push_back({{key.text(), key.location()}, value});
      }
    }
    for (const Node& base : bases) {
      if (!base.is_map()) throw InputError(base.location(), "'<<' merges mappings, and this is not one");
      for (const Node::Entry& entry : base.entries()) {
        if (lines.emplace(entry.key.text, 0).second) entries.push_back(entry);
      }
    }
    return Node::map(std::move(entries), closed.location);
  }

  void add(const Built& built, YAML::anchor_t anchor) {
    count(1, built.node.location());
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, built);
    if (!open_.empty()) {
      open_.back().children.push_back(built.node);
      open_.back().values += built.values;
      open_.back().depth = std::max(open_.back().depth, built.depth + 1);
    } else if (!built.node.is_null()) {
      if (root_)
        throw InputError(built.node.location(), "a spec is one YAML document, and this starts a second");
      root_ = built.node;
    }
  }

  std::shared_ptr<const SourceText> source_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Built> anchors_;
  std::size_t values_ = 0;
  std::optional<Node> root_;
};

/// yaml-cpp takes neither a lone CR as a line end, nor the no-break spaces of text pasted from a page as
/// layout.
std::string with_plain_layout(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool in_layout =
        plain.empty() || std::string_view(":-, \n").find(plain.back()) != std::string_view::npos;
    if (in_layout && text.substr(at).starts_with(kNoBreakSpace)) {
      plain += ' ';
      ++at;
    } else if (!text.substr(at).starts_with("\r\n")) {
      plain += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return plain;
}

std::string likely_cause(std::string_view text) {
  if (text.find("\n\t") != std::string_view::npos) return "; indent with spaces, not tabs";
  if (text.find("\uff1a") != std::string_view::npos)
    return "; after a key, type ': ' and not the full-width colon";
  return text.starts_with("```") ? "; remove the Markdown fence" : "";
}

}  // namespace

Node parse_yaml(SourceText source) {
  source.text = with_plain_layout(source.text);
  std::istringstream stream(source.text);
  TreeBuilder builder(std::make_shared<const SourceText>(std::move(source)));
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw InputError(builder.locate(error.mark),
                     "not valid YAML: " + error.msg + likely_cause(stream.view()));
  }
  return builder.root();
}

}  // namespace moviola

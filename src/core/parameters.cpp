#include "core/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace moviola {
namespace {

[[noreturn]] void reject(const Node& value, std::string_view key, std::string_view wanted) {
  const std::string found = value.is_scalar() ? fmt::format("'{}'", value.text())
                            : value.is_list() ? "a list"
                            : value.is_map()  ? "a mapping"
                                              : "an empty value";
  throw InputError(value.location(), fmt::format("'{}' must be {}, not {}", key, wanted, found));
}

double checked_number(const Node& value, std::string_view key, bool whole, const Range& range) {
  const auto number = value.number();
  if (!number || (whole && *number != std::floor(*number))) {
    reject(value, key, whole ? "a whole number" : "a number");
  }
  if (!range.contains(*number)) reject(value, key, range.text());
  const Range fits_int = Range::between(-std::numeric_limits<int>::max(), std::numeric_limits<int>::max());
  if (whole && !fits_int.contains(*number)) reject(value, key, fits_int.text());
  return *number;
}

Name checked_name(const Node& value, std::string_view key) {
  if (!value.is_scalar()) reject(value, key, "text");
  return {value.text(), value.location()};
}

}  // namespace

Parameters::Parameters(Node mapping, std::string_view owner, std::vector<Declaration>* declarations)
    : mapping_(std::move(mapping)), owner_(owner), declarations_(declarations) {
  if (!mapping_.is_map() && !mapping_.is_null()) reject(mapping_, owner, "a mapping");
}

void Parameters::finish() const {
  for (const auto& [key, value] : mapping_.entries()) {
    if (std::ranges::find(known_, key.text) != known_.end()) continue;
    throw InputError(key.location,
                     unknown_name(fmt::format("{} key", owner_), key.text, {known_.begin(), known_.end()}));
  }
  if (deferred_) throw InputError(*deferred_);
}

const Node* Parameters::take(Key key, Type type, bool required, Help help,
                             const std::function<void(Declaration&)>& detail) {
  known_.push_back(key);
  if (declarations_ != nullptr) {
    declarations_->push_back(
        {.name = std::string(key), .type = type, .help = std::string(help), .required = required});
    if (detail) detail(declarations_->back());
  }
  const Node* value = mapping_.find(key);
  if (required && value == nullptr) require(false, key, fmt::format("{} needs the key '{}'", owner_, key));
  return value;
}

const Node* Parameters::take_group(Key key, bool list, Help help,
                                   const std::function<void(Parameters&)>& reader) {
  return take(key, Type::group, false, help, [&](Declaration& declaration) {
    declaration.list = list;
    declaration.members = describe(reader);
  });
}

const Node* Parameters::take_component(Key key, std::string_view family, std::string_view fallback, bool list,
                                       Help help) {
  return take(key, Type::component, false, help, [&](Declaration& declaration) {
    declaration.list = list;
    declaration.family = family;
    declaration.default_text = fallback;
  });
}

std::optional<double> Parameters::number(Key key, Type type, std::optional<double> fallback, bool required,
                                         Range range, Help help) {
  const Node* value = take(key, type, required, help, [&](Declaration& declaration) {
    declaration.range = range;
    if (fallback) declaration.default_text = format_number(*fallback);
  });
  return value == nullptr ? fallback : checked_number(*value, key, type == Type::integer, range);
}

std::vector<double> Parameters::numbers(Key key, Type type, const std::vector<double>& fallback, Range range,
                                        Help help) {
  const Node* value = take(key, type, false, help, [&](Declaration& declaration) {
    declaration.list = true;
    declaration.range = range;
    if (!fallback.empty()) declaration.default_text = fmt::format("[{}]", fmt::join(fallback, ", "));
  });
  if (value == nullptr) return fallback;
  std::vector<double> result;
  for (const Node& item : as_list(value)) {
    result.push_back(checked_number(item, key, type == Type::integer, range));
  }
  return result;
}

double Parameters::real(Key key, std::optional<double> fallback, Range range, Help help) {
  return number(key, Type::real, fallback, !fallback, range, help).value_or(0);
}

std::optional<double> Parameters::optional_real(Key key, Range range, Help help) {
  return number(key, Type::real, std::nullopt, false, range, help);
}

std::vector<double> Parameters::reals(Key key, const std::vector<double>& fallback, Range range, Help help) {
  return numbers(key, Type::real, fallback, range, help);
}

int Parameters::integer(Key key, std::optional<int> fallback, Range range, Help help) {
  return static_cast<int>(number(key, Type::integer, fallback, !fallback, range, help).value_or(0));
}

std::optional<int> Parameters::optional_integer(Key key, Range range, Help help) {
  return std::optional<int>(number(key, Type::integer, std::nullopt, false, range, help));
}

std::vector<int> Parameters::integers(Key key, const std::vector<int>& fallback, Range range, Help help) {
  const auto values = numbers(key, Type::integer, {fallback.begin(), fallback.end()}, range, help);
  return {values.begin(), values.end()};
}

bool Parameters::flag(Key key, bool fallback, Help help) {
  const Node* value = take(key, Type::flag, false, help, [&](Declaration& declaration) {
    declaration.default_text = fmt::to_string(fallback);
  });
  if (value == nullptr) return fallback;
  const std::string word = fold_name(value->text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  reject(*value, key, "true or false");
}

Name Parameters::name(Key key, std::optional<std::string_view> fallback, Help help) {
  const Node* value = take(key, Type::text, !fallback, help, [&](Declaration& declaration) {
    declaration.default_text = fallback.value_or("");
  });
  return value != nullptr ? checked_name(*value, key) : Name{std::string(fallback.value_or("")), location()};
}

std::optional<Name> Parameters::optional_name(Key key, Help help) {
  const Node* value = take(key, Type::text, false, help);
  if (value == nullptr) return std::nullopt;
  return checked_name(*value, key);
}

std::vector<Name> Parameters::names(Key key, Help help) {
  const Node* value =
      take(key, Type::text, false, help, [](Declaration& declaration) { declaration.list = true; });
  std::vector<Name> result;
  for (const Node& item : as_list(value)) result.push_back(checked_name(item, key));
  return result;
}

std::optional<Node> Parameters::node(Key key, Help help) {
  const Node* value = take(key, Type::any, false, help);
  if (value == nullptr) return std::nullopt;
  return *value;
}

std::size_t Parameters::choice_index(Key key, const std::vector<std::string_view>& words, Help help) {
  const Node* value = take(key, Type::choice, false, help, [&](Declaration& declaration) {
    declaration.choices.assign(words.begin(), words.end());
    declaration.default_text = words.front();
  });
  if (value == nullptr) return 0;
  const auto found = std::ranges::find(words, checked_name(*value, key).text);
  if (found == words.end()) {
    throw InputError(value->location(), unknown_name(key, value->text(), {words.begin(), words.end()}));
  }
  return found - words.begin();
}

void Parameters::require(bool holds, Key key, std::string_view message) {
  if (!holds && !deferred_) deferred_.emplace(location(key), std::string(message));
}

const Location& Parameters::location(Key key) const {
  const Node* value = mapping_.find(key);
  return (value != nullptr ? *value : mapping_).location();
}

std::vector<Node> Parameters::as_list(const Node* value) {
  if (value == nullptr) return {};
  return value->is_list() || value->is_null() ? value->items() : std::vector<Node>{*value};
}

std::filesystem::path resolve_path(const Name& path) {
  if (!path.location.source) return path.text;
  return std::filesystem::path(path.location.source->directory) / path.text;
}

}  // namespace moviola

#include "cli/init/yaml_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace moviola {

std::string yaml_scalar(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '/' || letter == '-';
  };
  if (!text.empty() && text != "-" && std::ranges::all_of(text, plain) && fold_name(text) != "null")
    return std::string(text);
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter < ' ' ? fmt::format("\\x{:02x}", letter) : std::string(1, static_cast<char>(letter));
  }
  return quoted + '"';
}

std::string yaml_value(const Node& value) {
  if (value.is_null()) return "null";
  if (value.is_scalar()) return yaml_scalar(value.text());
  std::vector<std::string> parts;
  for (const Node& item : value.items()) parts.push_back(yaml_value(item));
  for (const auto& [key, item] : value.entries())
    parts.push_back(yaml_scalar(key.text) + ": " + yaml_value(item));
  return value.is_list() ? fmt::format("[{}]", fmt::join(parts, ", "))
                         : fmt::format("{{{}}}", fmt::join(parts, ", "));
}

}  // namespace moviola

#include "core/registry.hpp"

#include <fmt/format.h>

namespace moviola {

Name component_type(const Node& node, std::string_view family, std::string_view implied_type) {
  const Node* type = node.is_map() ? node.find("type") : &node;
  if (type == nullptr && !implied_type.empty()) return {std::string(implied_type), node.location()};
  if (type == nullptr || !type->is_scalar()) {
    throw InputError(node.location(), fmt::format("a {} is a name, or {{type: name, ...options}}", family));
  }
  return {type->text(), type->location()};
}

}  // namespace moviola

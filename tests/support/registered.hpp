#pragma once

#include <string>
#include <vector>

namespace moviola::test {

template <class Registry>
std::vector<std::string> names_in(const Registry& registry) {
  std::vector<std::string> names;
  names.reserve(registry.entries().size());
  for (const auto& entry : registry.entries()) names.push_back(entry.name);
  return names;
}

}  // namespace moviola::test

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/node.hpp"

namespace moviola {

/// All that a spec is made from. A manifest keeps it, so that the experiment can be repeated.
struct SpecSources {
  std::string path;
  std::vector<std::string> overrides;        ///< The KEY=VALUE of each --set.
  std::map<std::string, std::string> texts;  ///< By path. A file that is not here yet is read and added.
  std::filesystem::path base;                ///< Where relative paths start; empty for the current folder.
};

/// The spec as one mapping, with `extends` merged and the overrides applied.
Node load_document(SpecSources& sources);

/// `tree` with each KEY=VALUE applied. A key is dotted, and a value is YAML; `null` removes the key.
Node apply_overrides(Node tree, const std::vector<std::string>& overrides,
                     const std::filesystem::path& base = {});

/// `over` laid on `base`. Mappings merge key by key, unless they differ in `type` or one is a sweep or a
/// tune; anything else is replaced, and `null` removes a key.
Node overlay(const Node& base, const Node& over);

}  // namespace moviola

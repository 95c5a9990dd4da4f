#pragma once

#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "football/match.hpp"

namespace moviola::football {

// Each saved field is named once, in a function that visits it with one of these two. Variances and counts
// that only later matches would use are not saved.

struct FieldWriter {
  Json& saved;
  void operator()(const std::string& key, double value) const {
    saved[key] = std::isnan(value) ? Json() : Json(value);
  }
  void operator()(const std::string& key, const auto& value) const { saved[key] = value; }
};

struct FieldReader {
  const Json& saved;
  void operator()(const std::string& key, double& value) const {
    value = saved.at(key).is_null() ? kMissing : saved.at(key).get<double>();
  }
  void operator()(const std::string& key, auto& value) const { saved.at(key).get_to(value); }
};

/// Of a team or a division, among `count`.
inline std::size_t saved_position(const Json& saved, std::size_t count) {
  if (!saved.is_number_unsigned() || saved.get<std::size_t>() >= count) {
    throw InputError("a team or division is referred to that is not listed");
  }
  return saved.get<std::size_t>();
}

}  // namespace moviola::football

#include "preprocess/transform.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace moviola {
namespace {

constexpr std::array<std::string_view, 3> kTransformNames{"none", "log", "log1p"};

}  // namespace

std::string_view transform_name(Transform transform) {
  return kTransformNames.at(static_cast<int>(transform));
}

Transform transform_named(std::string_view name) {
  const auto* found = std::ranges::find(kTransformNames, name);
  if (found == kTransformNames.end()) throw InputError("there is no transform '" + std::string(name) + "'");
  return static_cast<Transform>(found - kTransformNames.begin());
}

double transform_floor(Transform transform) {
  return transform == Transform::none ? -HUGE_VAL : transform == Transform::log ? 0 : -1;
}

arma::vec transformed(Transform transform, arma::vec values) {
  if (transform == Transform::log) return arma::log(values);
  if (transform == Transform::log1p) return arma::log1p(values);
  return values;
}

arma::vec untransformed(Transform transform, arma::vec values) {
  if (transform == Transform::log) return arma::exp(values);
  if (transform == Transform::log1p) return arma::expm1(values);
  return values;
}

}  // namespace moviola

#pragma once

#include <armadillo>
#include <string_view>

namespace moviola {

/// The scale on which a target is fitted, and on which its lags reach the model.
enum class Transform { none, log, log1p };

std::string_view transform_name(Transform transform);
/// Throws InputError for any other name.
Transform transform_named(std::string_view name);

/// Values must be above this.
double transform_floor(Transform transform);
arma::vec transformed(Transform transform, arma::vec values);
arma::vec untransformed(Transform transform, arma::vec values);

}  // namespace moviola

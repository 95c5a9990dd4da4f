#pragma once

#include "models/model.hpp"

namespace moviola {

ModelType mean_type();
ModelType linear_type();
ModelType lasso_type();
ModelType pls_type();
ModelType fixed_weights_type();

/// The ridge of `linear` unless it chooses its own, and 0 for `mean`, which is least squares on no inputs.
std::optional<double> fixed_ridge(const Model& model);

}  // namespace moviola

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/registry.hpp"
#include "preprocess/affine.hpp"
#include "preprocess/encoder.hpp"

namespace moviola {

/// An entry of `preprocess:`. Imputation and one-hot columns are settings of the Encoder, so they come before
/// the scaling steps wherever they are listed.
struct StepOptions {
  std::optional<Imputation> imputation;
  std::vector<Name> categorical;
  std::function<AffineStep(const arma::mat&)> fit;
  bool finds_components = false;
};

const Registry<Component<StepOptions>>& steps();

}  // namespace moviola

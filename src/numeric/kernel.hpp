#pragma once

#include <optional>

#include "core/json.hpp"
#include "core/registry.hpp"

namespace moviola {

/// k(x, z) = rho1 (scale x.z + offset)^degree + rho2 exp(-gamma |x - z|^2). Every kernel is a case of this.
struct Kernel {
  double rho1 = 0;
  double scale = 1;
  double offset = 1;
  int degree = 1;
  double rho2 = 0;
  double gamma = 1;
};

/// A kernel as a spec gives it. What is left empty follows from the training inputs.
struct KernelOptions {
  double rho1 = 0;
  std::optional<double> scale;
  double offset = 1;
  int degree = 1;
  double rho2 = 0;
  std::optional<double> gamma;

  /// `total_variance` is the sum of the inputs' variances.
  [[nodiscard]] Kernel resolve(std::size_t inputs, double total_variance) const;
};

const Registry<Component<KernelOptions>>& kernels();
/// A model's key `kernel`.
KernelOptions read_kernel(Parameters& parameters);

Json kernel_to_json(const Kernel& kernel);
/// Throws InputError unless every field is in its range.
Kernel kernel_from_json(const Json& json);

}  // namespace moviola

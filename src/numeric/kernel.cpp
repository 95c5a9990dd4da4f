#include "numeric/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace moviola {
namespace {

constexpr int kMaxKernelDegree = 20;

void read_polynomial_part(Parameters& parameters, KernelOptions& options) {
  options.degree = parameters.integer("degree", 2, Range::between(1, kMaxKernelDegree), "The power.");
  options.scale = parameters.optional_real(
      "scale", Range::above(0),
      "Multiplies x.z. By default 1 / max(1, 2 V - 1), where V is the sum of the inputs' variances.");
}

void read_rbf_part(Parameters& parameters, KernelOptions& options) {
  options.gamma = parameters.optional_real(
      "gamma", Range::above(0),
      "Larger is narrower. By default 2 / min(inputs, 8) over the sum of the inputs' variances.");
}

double saved_kernel_field(const Json& json, const char* key, const Range& range) {
  const double value = json.at(key).get<double>();
  if (!range.contains(value)) throw InputError(fmt::format("the kernel's {} must be {}", key, range.text()));
  return value;
}

}  // namespace

Kernel KernelOptions::resolve(std::size_t inputs, double total_variance) const {
  const double unit = std::isnormal(total_variance) ? 1 / total_variance : 1;
  // With many inputs all rows are about equally far apart. A narrow kernel then sees each row alone, and an
  // RVM takes every row as a vector.
  const double narrowness = 2.0 / std::clamp<std::size_t>(inputs, 1, 8);
  return {rho1,   scale.value_or(1 / std::max(1.0, 2 / unit - 1)),
          offset, degree,
          rho2,   gamma.value_or(narrowness * unit)};
}

const Registry<Component<KernelOptions>>& kernels() {
  static const Registry<Component<KernelOptions>> registry(
      "kernel",
      {{"linear", "x.z", [](Parameters&) { return KernelOptions{.rho1 = 1, .scale = 1, .offset = 0}; }},
       {"polynomial", "(scale x.z + 1)^degree",
        [](Parameters& parameters) {
          KernelOptions options{.rho1 = 1};
          read_polynomial_part(parameters, options);
          return options;
        }},
       {"rbf", "exp(-gamma |x - z|^2)",
        [](Parameters& parameters) {
          KernelOptions options{.rho2 = 1};
          read_rbf_part(parameters, options);
          return options;
        }},
       {"combined", "rho1 (scale x.z + 1)^degree + rho2 exp(-gamma |x - z|^2)", [](Parameters& parameters) {
          KernelOptions options;
          read_polynomial_part(parameters, options);
          read_rbf_part(parameters, options);
          options.rho1 = parameters.real("rho1", 0.5, Range::at_least(0), "Weight of the polynomial part.");
          options.rho2 = parameters.real("rho2", 0.5, Range::at_least(0), "Weight of the RBF part.");
          return options;
        }}});
  return registry;
}

KernelOptions read_kernel(Parameters& parameters) {
  return parameters.component("kernel", kernels(), "rbf", "The similarity of two rows.");
}

Json kernel_to_json(const Kernel& kernel) {
  return {{"rho1", kernel.rho1},     {"scale", kernel.scale}, {"offset", kernel.offset},
          {"degree", kernel.degree}, {"rho2", kernel.rho2},   {"gamma", kernel.gamma}};
}

Kernel kernel_from_json(const Json& json) {
  if (!json.at("degree").is_number_integer()) throw InputError("the kernel's degree must be a whole number");
  return {saved_kernel_field(json, "rho1", Range::at_least(0)),
          saved_kernel_field(json, "scale", Range::above(0)),
          saved_kernel_field(json, "offset", Range::at_least(0)),
          static_cast<int>(saved_kernel_field(json, "degree", Range::between(1, kMaxKernelDegree))),
          saved_kernel_field(json, "rho2", Range::at_least(0)),
          saved_kernel_field(json, "gamma", Range::above(0))};
}

}  // namespace moviola

#include "models/kernel/rvm/rvm_stopping.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"

namespace moviola {

RvmStopping RvmStopping::read(Parameters& parameters, std::string_view tolerance_help) {
  return {parameters.real("tolerance", 1e-3, Range::above(0), tolerance_help),
          parameters.integer("max_iterations", 100'000, Range::at_least(1), "Cap on the solver's steps."),
          static_cast<arma::uword>(parameters.integer(
              "max_vectors", 1000, Range::at_least(1),
              "Cap on the sequential solver's vectors, the bias among them, and so on its memory."))};
}

void RvmStopping::check(arma::uword rows) const {
  const arma::uword vectors = std::min(rows, std::max<arma::uword>(max_vectors, 64));
  require_model_memory(6.0 * sizeof(double) * rows * vectors, "the RVM with this max_vectors");
}

std::string RvmStopping::cap_note(int steps_left, arma::uword bases) const {
  if (steps_left == 0) return fmt::format("the RVM stopped at max_iterations ({})", max_iterations);
  return bases >= max_vectors ? fmt::format("the RVM stopped at max_vectors ({})", max_vectors) : "";
}

}  // namespace moviola

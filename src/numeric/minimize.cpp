#include "numeric/minimize.hpp"

#include <nlopt.h>

#include <cmath>
#include <exception>
#include <limits>
#include <memory>
#include <numeric>

namespace moviola {
namespace {

struct LbfgsSearch {
  const SmoothObjective& objective;
  nlopt_opt optimiser;
  Minimum best;
  std::exception_ptr thrown;  // An exception must not cross NLopt's C frames.
  double squared_slope = 0;   // At the best point.

  static double evaluate(unsigned size, const double* point, double* gradient, void* self) {
    auto& search = *static_cast<LbfgsSearch*>(self);
    try {
      const double value = search.objective({point, size}, {gradient, size});
      ++search.best.evaluations;
      if (value < search.best.value) {
        search.best.value = value;
        search.best.point.assign(point, point + size);
        search.squared_slope = std::inner_product(gradient, gradient + size, gradient, 0.0);
      }
      return value;
    } catch (...) {
      search.thrown = std::current_exception();
      nlopt_force_stop(search.optimiser);
      return 0;
    }
  }
};

}  // namespace

std::string Minimum::cap_note() const {
  if (status == Status::converged) return "";
  return status == Status::cap_reached ? "max_evaluations reached"
                                       : "the line search stalled short of the optimum";
}

Minimum minimize(const SmoothObjective& objective, std::vector<double> start,
                 const MinimizeOptions& options) {
  if (start.empty()) return {.value = objective({}, {}), .evaluations = 1};
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(NLOPT_LD_LBFGS, start.size()), nlopt_destroy);
  LbfgsSearch search{objective, optimiser.get(), {start, std::numeric_limits<double>::infinity()}};
  nlopt_set_min_objective(optimiser.get(), LbfgsSearch::evaluate, &search);
  nlopt_set_ftol_rel(optimiser.get(), options.relative_tolerance);
  nlopt_set_maxeval(optimiser.get(), options.max_evaluations);
  nlopt_set_vector_storage(optimiser.get(), 20);  // Its default clears 10 MB on every call.
  double last_value = 0;
  const nlopt_result result = nlopt_optimize(optimiser.get(), start.data(), &last_value);
  if (search.thrown) std::rethrow_exception(search.thrown);
  if (result == NLOPT_MAXEVAL_REACHED) search.best.status = Minimum::Status::cap_reached;
  // The line search also gives up at the optimum, once rounding hides any gain.
  const bool flat = search.squared_slope < 1e-8 * (1 + std::abs(search.best.value));
  if (result < 0 && !flat) search.best.status = Minimum::Status::stalled;
  return search.best;
}

}  // namespace moviola

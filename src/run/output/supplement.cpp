#include "run/output/supplement.hpp"

namespace moviola {

void supplement(const Plan& plan, Results& results) {
  // A large grid stores no predictions, so the best cell's first repeat is run again for the report.
  const std::size_t best = results.best_cell();
  if (best == results.cells.size() || results.details.contains(best)) return;
  Trial trial = plan.trial(best);
  CellDetail& detail = results.details[best];
  for (std::uint32_t run = 0; run < plan.design(best).folds(); ++run)
    detail.append(trial.run(run, true).detail);
  detail.sort_by_row();
}

}  // namespace moviola

#include "numeric/ridge/left_out_row.hpp"

namespace moviola {

LeftOutRow::LeftOutRow(LeastSquares problem, const arma::mat& x, const arma::vec& y)
    : problem_(std::move(problem)),
      directions_(problem_.spectrum.scores(problem_.inputs.apply(x)).t()),
      target_(problem_.target.apply(y)) {
  directions_.each_col() /= problem_.spectrum.singular();
}

bool LeftOutRow::resolves(double ridge) const {
  if (ridge > 0) return problem_.spectrum.resolves(ridge);
  // The fit on all rows is not refined, as a single fit would be.
  constexpr double kWellPosed = 1e-5;
  const arma::vec& singular = problem_.spectrum.singular();
  return singular.empty() || singular.back() > kWellPosed * singular.front();
}

std::optional<arma::vec> LeftOutRow::weights(arma::uword row, double ridge) const {
  const arma::vec& singular = problem_.spectrum.singular();
  const arma::vec& projected = problem_.projected_target;
  const double* direction = directions_.colptr(row);
  const auto rows = static_cast<double>(target_.n_elem);
  // The row's residual and 1 less its leverage each have a part that the ridge keeps from being fitted, and
  // one that no weights could fit. The second is a difference, and nil if the rows are all independent.
  const bool fits_any_target = singular.n_elem + 1 == target_.n_elem;
  double residual = fits_any_target ? 0 : target_[row];
  double slack = fits_any_target ? 0 : 1 - 1 / rows;
  arma::vec gains(singular.n_elem, arma::fill::none);
  for (arma::uword at = 0; at < singular.n_elem; ++at) {
    gains[at] = singular[at] / (singular[at] * singular[at] + ridge);
    const double share = fits_any_target ? ridge * gains[at] / singular[at] : -singular[at] * gains[at];
    residual += share * direction[at] * projected[at];
    slack += share * direction[at] * direction[at];
  }
  constexpr double kLeastShare = 1e-3;
  if (!(slack > (fits_any_target ? 0 : kLeastShare)) ||
      target_[row] * target_[row] > (1 - kLeastShare) * (rows - 1))
    return std::nullopt;
  const double spread = problem_.target.spread[0];
  const double miss = residual / slack;
  for (arma::uword at = 0; at < singular.n_elem; ++at)
    gains[at] *= spread * (projected[at] - direction[at] * miss);
  return problem_.inputs.restore(problem_.spectrum.combine(gains),
                                 {problem_.target.mean[0] - spread * miss / rows});
}

}  // namespace moviola

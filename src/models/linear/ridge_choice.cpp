#include "models/linear/ridge_choice.hpp"

#include <algorithm>
#include <cmath>

#include "models/linear/choice.hpp"

namespace moviola {
namespace {

/// Four to a decade, from where the inputs hardly count down to where a quick spectrum still has six digits.
arma::vec candidate_ridges(const Spectrum& spectrum) {
  return std::pow(spectrum.singular()[0], 2) * arma::logspace(3, -10, 53);
}

arma::mat coordinates_along(const LeastSquares& problem, const arma::vec& ridges) {
  arma::mat coordinates(problem.spectrum.rank(), ridges.n_elem);
  for (arma::uword at = 0; at < ridges.n_elem; ++at) coordinates.col(at) = problem.coordinates(ridges[at]);
  return coordinates;
}

/// A row's error when it is left out is its residual over 1 minus its leverage (Allen 1974).
arma::vec leave_one_out_errors(const Samples& samples, const LeastSquares& problem, const arma::vec& ridges) {
  const arma::mat scores =
      problem.spectrum.scores(weigh_rows(problem.inputs.apply(samples.x), samples.weights));
  const arma::vec y = weigh_rows(problem.target.apply(samples.y), samples.weights);
  const arma::vec shares =
      arma::normalise(samples.weights.empty() ? arma::vec(y.n_elem, arma::fill::ones) : samples.weights, 1);
  const arma::mat coordinates = coordinates_along(problem, ridges);
  arma::mat curvatures = arma::repmat(arma::square(problem.spectrum.singular()), 1, ridges.n_elem);
  curvatures.each_row() += ridges.t();
  const arma::mat gains = 1 / curvatures;
  constexpr arma::uword kBlockRows = 512;
  arma::vec errors(ridges.n_elem);
  for (arma::uword first = 0; first < y.n_elem; first += kBlockRows) {
    const arma::span block(first, std::min(first + kBlockRows, y.n_elem) - 1);
    arma::mat residuals = scores.rows(block) * coordinates;
    residuals.each_col() -= y(block);
    arma::mat leverages = arma::square(scores.rows(block)) * gains;
    leverages.each_col() += shares(block);
    errors += arma::sum(arma::square(residuals / (1 - leverages)), 0).t();
  }
  return errors;
}

arma::vec ridge_fold_errors(const Samples& samples, const arma::vec& ridges, double spread, Random random) {
  arma::vec errors(ridges.n_elem);
  for (const Fold& fold : choice_folds(samples, 5, "ridge", random)) {
    stop_if_requested(samples.stop);
    const LeastSquares problem = LeastSquares::quick(SamplePart(samples, fold.train).rows());
    const arma::mat weights = problem.inputs.restore(
        problem.spectrum.combine(problem.target.spread[0] * coordinates_along(problem, ridges)),
        problem.target.mean[0] * arma::ones<arma::rowvec>(ridges.n_elem));
    const SamplePart held(samples, fold.test);
    errors += held.squared_errors(linear_scores(held.x, weights), spread);
  }
  return errors;
}

}  // namespace

double chosen_ridge(const Samples& samples, const LeastSquares& problem, Random random) {
  if (!arma::any(problem.inputs.spread) || problem.target.spread[0] == 0) return 0;
  const arma::vec ridges = problem.spectrum.rank() == 0 ? arma::vec{0} : candidate_ridges(problem.spectrum);
  if (!std::isnormal(ridges.front()) || !std::isnormal(ridges.back())) {
    throw FitError("no ridge can be written for inputs so large or so small; standardize them");
  }
  const std::size_t rows = samples.y.n_elem;
  const bool independent =
      samples.identity.time.empty() && std::ranges::max(units_of(samples.identity, rows)) + 1 == rows;
  const arma::vec errors = independent ? leave_one_out_errors(samples, problem, ridges)
                                       : ridge_fold_errors(samples, ridges, problem.target.spread[0], random);
  return ridges[errors.index_min()];
}

}  // namespace moviola

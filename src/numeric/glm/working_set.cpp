#include "numeric/glm/working_set.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace moviola {
namespace {

template <class Wanted>
Outsiders outsiders_where(const NetProblem& problem, const NetPoint& point, const Wanted& wanted) {
  const arma::uword inputs = problem.columns.inputs();
  std::vector<char> is_outside(problem.scores * (inputs + 1), 1);
  for (const arma::uword variable : point.working) is_outside[variable] = 0;
  arma::uvec variables(is_outside.size(), arma::fill::none);
  arma::uword count = 0;
  for (arma::uword first = 0; first < is_outside.size(); first += inputs + 1) {
    for (arma::uword column = 0; column < inputs; ++column) {
      variables[count] = first + column;
      count += wanted(first + column, column) ? is_outside[first + column] : 0;
    }
  }
  Outsiders outsiders{variables.head(count)};
  if (count > 0) outsiders.slopes = problem.loss->slopes(outsiders.variables, point.loss.residuals);
  return outsiders;
}

}  // namespace

Outsiders all_outsiders(const NetProblem& problem, const NetPoint& point) {
  return outsiders_where(problem, point, [](arma::uword, arma::uword) { return true; });
}

Outsiders suspect_outsiders(const NetProblem& problem, const NetPoint& point, double l1,
                            const NetPoint& first, const NetPoint& second, double share) {
  if (point.working.n_elem == problem.scores * problem.columns.inputs() + problem.constants) return {};
  const double reach = problem.loss->reach(point.loss.residuals - share * first.loss.residuals -
                                           (1 - share) * second.loss.residuals);
  return outsiders_where(problem, point, [&](arma::uword variable, arma::uword column) {
    const double slope = share * first.all_slopes[variable] + (1 - share) * second.all_slopes[variable];
    return std::abs(slope) + reach > l1 * problem.penalty_factors[column];
  });
}

arma::uvec hardest_pulls(const NetProblem& problem, const Outsiders& outsiders, NetPenalty penalty,
                         double share, arma::uword in_use) {
  const double l1 = problem.l1(penalty);
  std::vector<std::pair<double, arma::uword>> shortfalls;
  for (arma::uword at = 0; at < outsiders.variables.n_elem; ++at) {
    const arma::uword variable = outsiders.variables[at];
    const double own =
        l1 * problem.penalty_factors[problem.scores == 1 ? variable : variable % problem.columns.width()];
    const double pull = std::abs(outsiders.slopes[at]);
    if (pull > share * own) shortfalls.emplace_back(own - pull, at);
  }
  arma::uvec positions(std::min<arma::uword>(std::max<arma::uword>(32, in_use / 2), shortfalls.size()));
  std::ranges::partial_sort(shortfalls, shortfalls.begin() + static_cast<std::ptrdiff_t>(positions.n_elem));
  for (arma::uword at = 0; at < positions.n_elem; ++at) positions[at] = shortfalls[at].second;
  return positions;
}

}  // namespace moviola

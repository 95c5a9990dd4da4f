#include "numeric/regression/penalised_quadratic.hpp"

#include <algorithm>
#include <cmath>

#include "core/cancellation.hpp"
#include "numeric/regression/columns_simd.hpp"

namespace moviola {
namespace {

/// Lets a singular curvature be factorised. A step then runs along the flat direction until a weight is zero.
constexpr double kCurvatureFloor = 1e-11;

/// Takes a variable out of an upper Cholesky factor, by Givens rotations.
void shed_variable(arma::mat& root, arma::uword variable) {
  root.shed_col(variable);
  for (arma::uword row = variable; row < root.n_cols; ++row) {
    const double length = std::hypot(root.at(row, row), root.at(row + 1, row));
    const double cosine = root.at(row, row) / length;
    const double sine = root.at(row + 1, row) / length;
    for (arma::uword column = row; column < root.n_cols; ++column) {
      const double upper = root.at(row, column);
      root.at(row, column) = cosine * upper + sine * root.at(row + 1, column);
      root.at(row + 1, column) = cosine * root.at(row + 1, column) - sine * upper;
    }
  }
  root.shed_row(root.n_rows - 1);
}

/// Solves R'R x = b.
arma::vec solve_by_root(const arma::mat& root, arma::vec b) {
  for (arma::uword row = 0; row < b.n_elem; ++row) {
    b[row] = (b[row] - column_moments(root.colptr(row), b.memptr(), row, 0, 1).sum) / root.at(row, row);
  }
  for (arma::uword row = b.n_elem; row-- > 0;) {
    const double opposite = -(b[row] /= root.at(row, row));
    add_weighted_columns(root.colptr(row), row, &opposite, 1, b.memptr());
  }
  return b;
}

struct QuadraticSearch {
  const arma::mat& curvature;
  const VariablePenalties& penalties;
  arma::vec slopes;
  arma::vec values;

  void move(arma::uword variable, double value) {
    const double change = value - values[variable];
    if (change == 0) return;
    values[variable] = value;
    add_weighted_columns(curvature.colptr(variable), slopes.n_elem, &change, 1, slopes.memptr());
  }

  /// Coordinate descent (Friedman, Hastie and Tibshirani 2010), which soon finds what weights are not zero.
  void pass() {
    for (arma::uword variable = 0; variable < values.n_elem; ++variable) {
      const double own = curvature.at(variable, variable) + kCurvatureFloor;
      const double pull = own * values[variable] - slopes[variable];
      const double excess = std::abs(pull) - penalties.l1[variable];
      move(variable, excess > 0 ? std::copysign(excess, pull) / (own + penalties.l2[variable]) : 0);
    }
  }

  /// Among correlated columns the passes crawl. While no sign changes the problem is smooth, so this goes
  /// straight to its minimum, and leaves behind each weight that reaches zero on the way.
  void leap() {
    arma::uvec active = arma::find(values);
    arma::mat root = curvature(active, active);
    root.diag() += penalties.l2(active) + kCurvatureFloor;
    if (active.empty() || !arma::chol(root, root)) return;
    while (!active.empty()) {
      const arma::vec from = values(active);
      const arma::vec step = -solve_by_root(
          root, slopes(active) + penalties.l2(active) % from + penalties.l1(active) % arma::sign(from));
      if (!step.is_finite()) return;
      double length = 1;
      arma::uword blocking = active.n_elem;
      for (arma::uword at = 0; at < active.n_elem; ++at) {
        if (penalties.l1[active[at]] > 0 && from[at] * (from[at] + length * step[at]) < 0) {
          length = -from[at] / step[at];
          blocking = at;
        }
      }
      for (arma::uword at = 0; at < active.n_elem; ++at) {
        move(active[at], at == blocking ? 0 : from[at] + length * step[at]);
      }
      if (blocking == active.n_elem) return;
      active.shed_row(blocking);
      shed_variable(root, blocking);
    }
  }
};

}  // namespace

double VariablePenalties::at(const arma::vec& values) const {
  return arma::dot(arma::abs(values), l1 + l2 % arma::abs(values) / 2);
}

double VariablePenalties::violation(const arma::vec& values, const arma::vec& slopes) const {
  double worst = 0;
  for (arma::uword variable = 0; variable < values.n_elem; ++variable) {
    const double value = values[variable];
    const double downhill =
        value == 0 ? std::abs(slopes[variable]) - l1[variable]
                   : std::abs(slopes[variable] + l2[variable] * value + std::copysign(l1[variable], value));
    if (downhill > worst * tolerance[variable]) worst = downhill / tolerance[variable];
  }
  return worst;
}

arma::vec minimise_quadratic(const arma::mat& curvature, arma::vec slopes, arma::vec start,
                             const VariablePenalties& penalties, double slack, const std::stop_token& stop) {
  constexpr arma::uword kMostLeaps = 200;
  const arma::uword passes_per_leap = 6 + start.n_elem / 16;  // They cost about the same.
  QuadraticSearch search{curvature, penalties, std::move(slopes), std::move(start)};
  for (arma::uword pass = 1; pass <= kMostLeaps * passes_per_leap; ++pass) {
    stop_if_requested(stop);
    search.pass();
    if (pass % passes_per_leap == 0) search.leap();
    if (penalties.violation(search.values, search.slopes) <= slack) break;
  }
  return search.values;
}

}  // namespace moviola

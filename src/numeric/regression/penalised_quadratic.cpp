#include "numeric/regression/penalised_quadratic.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/cancellation.hpp"
#include "numeric/regression/columns_simd.hpp"

namespace moviola {
namespace {

/// Lets a singular curvature be factorised. A step then runs along the flat direction until a weight is zero.
constexpr double kCurvatureFloor = 1e-11;

/// The upper Cholesky factor R of the curvature among some variables, which come and go in quadratic time.
struct ActiveFactor {
  arma::uvec variables;
  arma::mat root;  ///< With room for more.

  /// Solves R'x = b.
  [[nodiscard]] arma::vec forward(arma::vec b) const {
    for (arma::uword row = 0; row < b.n_elem; ++row) {
      b[row] = (b[row] - dot_product(root.colptr(row), b.memptr(), row)) / root.at(row, row);
    }
    return b;
  }

  /// Solves R'R x = b.
  [[nodiscard]] arma::vec solve(const arma::vec& b) const {
    arma::vec x = forward(b);
    for (arma::uword row = x.n_elem; row-- > 0;) {
      const double opposite = -(x[row] /= root.at(row, row));
      add_weighted_columns(root.colptr(row), row, &opposite, 1, x.memptr());
    }
    return x;
  }

  void add(arma::uword variable, const arma::vec& shared, double own) {
    const arma::uword size = variables.n_elem;
    const arma::vec column = forward(shared);
    std::ranges::copy(column, root.colptr(size));
    root(size, size) = std::sqrt(std::max(own - arma::dot(column, column), kCurvatureFloor));
    variables = arma::join_cols(variables, arma::uvec{variable});
  }

  /// By Givens rotations.
  void remove(arma::uword position) {
    variables.shed_row(position);
    std::vector<std::pair<double, double>> rotations;
    rotations.reserve(variables.n_elem - position);
    for (arma::uword column = position; column < variables.n_elem; ++column) {
      double* values = root.colptr(column);
      std::copy_n(root.colptr(column + 1), column + 2, values);
      for (arma::uword row = position; row < column; ++row) {
        const auto [cosine, sine] = rotations[row - position];
        const double upper = std::exchange(values[row], cosine * values[row] + sine * values[row + 1]);
        values[row + 1] = cosine * values[row + 1] - sine * upper;
      }
      const double length = std::hypot(values[column], values[column + 1]);
      rotations.emplace_back(values[column] / length, values[column + 1] / length);
      values[column] = length;
    }
  }
};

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

  /// To the minimum along one variable.
  void settle(arma::uword variable) {
    const double own = curvature.at(variable, variable) + kCurvatureFloor;
    const double pull = own * values[variable] - slopes[variable];
    const double excess = std::abs(pull) - penalties.l1[variable];
    move(variable, excess > 0 ? std::copysign(excess, pull) / (own + penalties.l2[variable]) : 0);
  }

  /// While no sign changes the problem is smooth, so this goes straight towards its minimum. It stops at a
  /// weight that reaches zero, and returns that one's position.
  std::optional<arma::uword> stride(const ActiveFactor& active) {
    const arma::uvec& variables = active.variables;
    const arma::vec from = values(variables);
    const arma::vec step = -active.solve(slopes(variables) + penalties.l2(variables) % from +
                                         penalties.l1(variables) % arma::sign(from));
    std::optional<arma::uword> blocking;
    if (!step.is_finite()) return blocking;
    double length = 1;
    for (arma::uword at = 0; at < from.n_elem; ++at) {
      if (penalties.l1[variables[at]] > 0 && from[at] * (from[at] + length * step[at]) < 0) {
        length = -from[at] / step[at];
        blocking = at;
      }
    }
    for (arma::uword at = 0; at < from.n_elem; ++at) {
      move(variables[at], at == blocking ? 0 : from[at] + length * step[at]);
    }
    return blocking;
  }

  /// The active-set method (Osborne, Presnell and Turlach 2000), which lets in up to `most_added` weights.
  void leap(arma::uword most_added) {
    ActiveFactor active{arma::find(values)};
    active.root = curvature(active.variables, active.variables);
    active.root.diag() += penalties.l2(active.variables) + kCurvatureFloor;
    if (active.variables.empty() || !arma::chol(active.root, active.root)) return;
    active.root.resize(active.root.n_rows + most_added, active.root.n_cols + most_added);
    for (arma::uword added = 0;; ++added) {
      while (const auto blocking = stride(active)) active.remove(*blocking);
      arma::vec pulls = (arma::abs(slopes) - penalties.l1) / penalties.tolerance;
      pulls(active.variables).zeros();
      const arma::uword next = pulls.index_max();
      if (added == most_added || !(pulls[next] > 0.1)) return;
      settle(next);
      active.add(next, curvature.unsafe_col(next)(active.variables),
                 curvature(next, next) + penalties.l2[next] + kCurvatureFloor);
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
  constexpr int kMostPasses = 200;
  const arma::uword passes_per_leap = 8 + start.n_elem / 8;  // They cost about the same.
  QuadraticSearch search{curvature, penalties, std::move(slopes), std::move(start)};
  double violation = arma::datum::inf;
  for (int pass = 1; pass <= kMostPasses && violation > slack; ++pass) {
    stop_if_requested(stop);
    // Coordinate descent (Friedman, Hastie and Tibshirani 2010) soon finds which weights are not zero, but
    // among correlated columns it then crawls.
    const double before = violation;
    for (int again = 0; again < 2; ++again) {
      for (arma::uword variable = 0; variable < search.values.n_elem; ++variable) search.settle(variable);
    }
    violation = penalties.violation(search.values, search.slopes);
    if (violation > slack &&
        violation * std::pow(violation / before, static_cast<double>(passes_per_leap) / 2) > slack) {
      search.leap(passes_per_leap);
      violation = penalties.violation(search.values, search.slopes);
    }
  }
  return search.values;
}

}  // namespace moviola

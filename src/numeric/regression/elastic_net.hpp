#pragma once

#include <armadillo>
#include <memory>
#include <optional>
#include <stop_token>

#include "numeric/regression/class_rows.hpp"
#include "numeric/regression/least_squares.hpp"
#include "numeric/regression/penalised_quadratic.hpp"

namespace moviola {

/// strength * (l1_ratio * sum |w| + (1 - l1_ratio) * sum w^2 / 2).
struct NetPenalty {
  double strength = 0;
  double l1_ratio = 1;
};

/// A solution, with all that the search for a neighbouring one starts from. A variable is the weight of one
/// column for one score.
struct NetPoint {
  double strength = 0;
  arma::vec values;
  arma::vec slopes;    ///< Of the loss, by every variable.
  arma::uvec working;  ///< The variables that are searched. All others are zero.
  /// Among the working variables. For classes it may be that of a point nearby.
  std::shared_ptr<const arma::mat> curvature;
  bool converged = true;
};

/// The elastic net (Zou and Hastie 2005) on half the mean squared error or, for classes, on the mean negative
/// log-likelihood. Two classes have one score, and more have one each.
class ElasticNet {
 public:
  /// With `standardise` the penalty is on the weights of columns whose root mean square is 1.
  ElasticNet(const RegressionRows& rows, arma::uword class_count, bool standardise);

  /// The fit without inputs. Its strength is the least that gives it, or a large one if none does.
  [[nodiscard]] NetPoint origin(double l1_ratio) const;
  [[nodiscard]] NetPoint solve(NetPoint start, NetPenalty penalty, const std::stop_token& stop) const;
  /// A start for a strength between those of two solutions, of which `weaker` was solved from `stronger`.
  [[nodiscard]] NetPoint between(const NetPoint& stronger, const NetPoint& weaker, double strength) const;
  /// The point with only those working variables that are, or may soon be, other than zero.
  [[nodiscard]] NetPoint trimmed(NetPoint point, double l1_ratio) const;
  /// A weight per input and then the constant: one column, or one for each class.
  [[nodiscard]] arma::mat weights(const NetPoint& point) const;

 private:
  /// How well some values fit the classes.
  struct ClassFit {
    double loss = 0;
    arma::mat probabilities;
    arma::mat slopes;  ///< By each row's scores.
  };

  [[nodiscard]] VariablePenalties penalties_of(const arma::uvec& variables, NetPenalty penalty) const;
  /// Adds variables if any outside the working ones would lower the objective.
  bool widen(NetPoint& point, NetPenalty penalty) const;
  [[nodiscard]] arma::vec squares_slopes(const arma::vec& values) const;
  [[nodiscard]] arma::mat squares_curvature(const NetPoint& point) const;
  [[nodiscard]] ClassFit class_fit(const arma::vec& values) const;
  [[nodiscard]] arma::vec class_slopes(const ClassFit& fit) const;
  [[nodiscard]] arma::mat class_curvature(const arma::uvec& variables, const ClassFit& fit) const;
  /// Among the working variables. It returns whether it converged.
  bool search_classes(NetPoint& point, ClassFit& fit, const VariablePenalties& penalties,
                      const std::stop_token& stop) const;

  Centring inputs_;
  arma::vec penalty_factors_;  ///< For each column of `x_`.
  /// For classes, with a last column of ones. For a number, weighted so that each column's length is 1, and
  /// dropped if it is taller than `products_`.
  arma::mat x_;
  arma::uword scores_ = 1;

  std::optional<ClassRows> classes_;  ///< Their weights sum to 1.

  double target_mean_ = 0;
  double target_spread_ = 1;
  arma::mat products_;         ///< X'X.
  arma::vec target_products_;  ///< X'y.
};

}  // namespace moviola

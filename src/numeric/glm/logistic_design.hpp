#pragma once

#include <armadillo>
#include <memory>
#include <optional>

#include "core/memo.hpp"
#include "numeric/glm/growing_factor.hpp"
#include "numeric/glm/model_columns.hpp"
#include "numeric/regression/class_rows.hpp"
#include "numeric/regression/least_squares.hpp"

namespace moviola {

/// The columns that the logistic models search: the inputs, or fewer that give the same fit. They serve every
/// ridge from `least_ridge` on.
struct LogisticColumns {
  ModelColumns searched;
  double least_ridge = 0;
  /// The columns whose correlations the search allows for, and their weighted products.
  arma::uvec whitened;
  arma::mat products;

  /// If there is one, the columns are its directions, of inputs with this centring. Collinear inputs are then
  /// settled.
  std::optional<Spectrum> spectrum;
  Centring centring;
  /// Otherwise, if there is one, they are this Cholesky factor of the products between the rows of `inputs`.
  std::shared_ptr<const arma::mat> row_root;
  ModelColumns inputs;
};

/// Training rows as the logistic models search them. The search runs in coordinates where the loss curves
/// about equally in every direction, which spares it the inputs' units and correlations. It reads the inputs
/// in place.
class LogisticDesign {
 public:
  /// `memo` must belong to these rows.
  LogisticDesign(const RegressionRows& rows, arma::uword class_count, double ridge,
                 const Memo& memo = Memo());
  /// Throws FitError if such a table needs too much memory.
  static void check(double rows, double inputs, double weights_per_input);

  [[nodiscard]] const ModelColumns& columns() const { return shared->searched; }
  /// The weights, for those columns, that so many coordinates stand for.
  [[nodiscard]] arma::vec weights_at(const double* coordinates) const;
  /// Turns the slopes of a loss by such `weights` into those of the loss and the penalty by the coordinates.
  /// It returns the penalty.
  double penalise(const arma::vec& weights, arma::vec slopes, double* by_coordinates) const;
  /// Takes such weights to weights for the inputs, as Centring::restore does.
  [[nodiscard]] arma::mat restore(const arma::mat& weights, const arma::rowvec& at_mean) const;

  ClassRows classes;
  std::shared_ptr<const LogisticColumns> shared;
  double constant_scale = 0;  ///< A constant is this times its coordinate.

 private:
  arma::vec penalty_roots_;  ///< The square root of the ridge on each column.
  arma::vec scales_;
  GrowingFactor correlations_;  ///< Among the whitened columns, after `scales_`.
};

}  // namespace moviola

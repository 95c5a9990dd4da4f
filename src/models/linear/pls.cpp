#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/limits.hpp"
#include "models/linear/choice.hpp"
#include "models/linear/linear.hpp"
#include "models/linear/linear_unit.hpp"
#include "numeric/spread.hpp"

namespace moviola {
namespace {

/// A column of weights, the constant last, for each number of components from 0 to `most`. They are those of
/// NIPALS, found without deflating X (Dayal and MacGregor 1997). Once the inputs have nothing left to say
/// about the target, the columns repeat.
arma::mat pls_path(const RegressionRows& rows, arma::uword most, const std::stop_token& stop) {
  Centring inputs = centring_of(rows.x, rows.weights, CentredUnits::own);
  // One factor for all columns changes no prediction, and keeps their products within range.
  if (arma::any(inputs.spread)) inputs.factor /= inputs.spread.max();
  const Centring target = centring_of(rows.y, rows.weights, CentredUnits::spread);
  const arma::mat x = weigh_rows(inputs.apply(rows.x), rows.weights);
  const arma::vec y = weigh_rows(target.apply(rows.y), rows.weights);
  const arma::vec spreads = inputs.spread % inputs.factor;
  const double rounding = 1e-13 * static_cast<double>(x.n_rows);

  arma::mat rotations(x.n_cols, most);
  arma::mat loadings(x.n_cols, most);
  arma::mat path(x.n_cols, most + 1);
  arma::vec residuals = y;
  for (arma::uword found = 0; found < most; ++found) {
    stop_if_requested(stop);
    path.col(found + 1) = path.col(found);
    arma::vec rotation = x.t() * residuals;
    rotation(arma::find(arma::abs(rotation) <= rounding * spreads)).zeros();
    if (rotation.is_zero()) continue;
    rotation = arma::normalise(rotation);
    // Twice, or among collinear columns the scores drift from right angles.
    for (int again = 0; again < 2 && found > 0; ++again) {
      rotation -= rotations.head_cols(found) * (loadings.head_cols(found).t() * rotation);
    }
    const arma::vec scores = x * rotation;
    const double length = arma::norm(scores);
    if (length <= rounding * arma::norm(rotation % spreads)) continue;
    rotations.col(found) = rotation / length;
    loadings.col(found) = x.t() * (scores / length);
    const double weight = arma::dot(scores, residuals) / length;
    residuals -= weight / length * scores;
    path.col(found + 1) += target.spread[0] * weight * rotations.col(found);
  }
  return inputs.restore(path, target.mean[0] * arma::ones<arma::rowvec>(most + 1));
}

arma::uword chosen_components(const Samples& samples, Random random) {
  constexpr arma::uword kMostComponents = 40;
  const arma::uword most = std::min({kMostComponents, samples.x.n_cols, samples.x.n_rows - 1});
  if (most == 0 || is_constant(samples.y)) return 0;
  const double spread = standard_deviation(samples.y);
  arma::vec errors(most + 1);
  for (const Fold& fold : choice_folds(samples, 5, "components", random)) {
    const arma::mat path = pls_path(SamplePart(samples, fold.train).rows(), most, samples.stop);
    const SamplePart held(samples, fold.test);
    errors += held.squared_errors(linear_scores(held.x, path), spread);
  }
  // The fewest that do as well as the best, but for rounding.
  return arma::as_scalar(arma::find(errors <= errors.min() * (1 + 1e-6), 1));
}

class PartialLeastSquares : public Model {
 public:
  explicit PartialLeastSquares(std::optional<int> components) : components_(components) {}
  [[nodiscard]] Traits traits() const override {
    Traits traits{.wants_scaled_inputs = true, .takes_weights = true, .reports_parameters = true};
    if (!components_) traits.figures = {"chosen_components"};
    return traits;
  }
  void check(const TrainingShape& shape) const override {
    const double components = std::min<double>(components_.value_or(0), static_cast<double>(shape.rows));
    require_model_memory(sizeof(double) * (3.0 * shape.rows + 4 * components) * shape.inputs, "pls");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random random) const override {
    const arma::uword components = components_ ? *components_ : chosen_components(samples, random);
    if (components > std::min(samples.x.n_cols, samples.x.n_rows - 1)) {
      throw FitError(fmt::format("pls cannot find {} components in {} rows of {} inputs", components,
                                 samples.x.n_rows, samples.x.n_cols));
    }
    const arma::mat path = pls_path(regression_rows(samples), components, samples.stop);
    Fit fit = LinearUnit::named_fit("pls", path.col(components), samples);
    if (!components_) fit.figures["chosen_components"] = {static_cast<double>(components)};
    return fit;
  }

 private:
  std::optional<int> components_;
};

}  // namespace

ModelType pls_type() {
  return {"pls", "Partial least squares, for many correlated inputs.",
          [](Parameters& parameters) {
            return std::make_shared<PartialLeastSquares>(parameters.optional_integer(
                "components", Range::at_least(1), "By default, up to 40 are chosen by cross-validation."));
          },
          LinearUnit::restore};
}

}  // namespace moviola

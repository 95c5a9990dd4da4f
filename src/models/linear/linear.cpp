#include "models/linear/linear.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "models/linear/linear_unit.hpp"

namespace moviola {
namespace {

class Mean : public Model {
 public:
  [[nodiscard]] Traits traits() const override { return {.uses_features = false}; }
  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    arma::vec weights(samples.x.n_cols + 1);
    weights.back() = arma::mean(samples.y);
    return {.model = std::make_shared<LinearUnit>("mean", std::move(weights))};
  }
};

/// The centred inputs as U diag(singular) V', with U'y. Every ridge value is then a sum over the columns of
/// V.
struct Spectrum {
  arma::rowvec input_mean;
  double target_mean = 0;
  arma::vec singular;
  arma::mat directions;
  arma::vec projected_target;
};

/// Least squares does not depend on the columns' units, so there `equilibrate` evens them out, which keeps a
/// column of tiny numbers from being taken for a collinear one.
Spectrum decompose(const Samples& samples, bool equilibrate) {
  Spectrum spectrum{.input_mean = arma::mean(samples.x, 0), .target_mean = arma::mean(samples.y)};
  const arma::uword inputs = samples.x.n_cols;
  arma::mat centred(samples.x.n_rows, inputs + 1);
  arma::vec scale(inputs, arma::fill::ones);
  for (arma::uword input = 0; input < inputs; ++input) {
    const arma::vec column = samples.x.unsafe_col(input);
    if (column.min() == column.max()) continue;
    centred.col(input) = column - spectrum.input_mean[input];
    if (equilibrate) scale[input] = arma::norm(centred.col(input));
    centred.col(input) /= scale[input];
  }
  centred.col(inputs) = samples.y - spectrum.target_mean;
  // The triangular factor of [X y] holds all that the fit needs, so the SVD is of a small matrix.
  arma::mat orthogonal;
  arma::mat triangular;
  arma::mat left;
  if (!arma::qr_econ(orthogonal, triangular, centred) ||
      !arma::svd_econ(left, spectrum.singular, spectrum.directions, triangular.head_cols(inputs))) {
    throw FitError("least squares failed: the inputs are too large to factorise; standardize them");
  }
  spectrum.directions.each_col() /= scale;
  spectrum.projected_target = left.t() * triangular.col(inputs);
  return spectrum;
}

class Linear : public Model {
 public:
  explicit Linear(double ridge) : ridge_(ridge) {}
  [[nodiscard]] Traits traits() const override { return {.vectors = {"weights"}}; }
  void check(const TrainingShape& shape) const override {
    require_model_memory(3.0 * sizeof(double) * shape.rows * shape.inputs, "least squares");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    const arma::uword inputs = samples.x.n_cols;
    if (inputs == 0) return LinearUnit::fit_of("linear", {arma::mean(samples.y)});
    const auto spectrum = samples.memo.get<Spectrum>(ridge_ == 0 ? "least squares" : "ridge",
                                                     sizeof(double) * inputs * (inputs + 3),
                                                     [&] { return decompose(samples, ridge_ == 0); });
    // Directions that rounding cannot tell from zero get no weight, which settles collinear columns.
    constexpr double kRelativeRank = 1e-11;
    arma::vec weights(inputs + 1);
    for (arma::uword k = 0; k < spectrum->singular.n_elem; ++k) {
      const double singular = spectrum->singular[k];
      if (ridge_ == 0 && singular <= kRelativeRank * spectrum->singular[0]) break;
      weights.head(inputs) += spectrum->projected_target[k] * singular / (singular * singular + ridge_) *
                              spectrum->directions.col(k);
    }
    weights.back() = spectrum->target_mean - arma::dot(spectrum->input_mean, weights.head(inputs));
    return LinearUnit::fit_of("linear", weights);
  }

 private:
  double ridge_;
};

class FixedWeights : public Model {
 public:
  explicit FixedWeights(const std::vector<double>& weights) : weights_(weights) {}
  [[nodiscard]] Traits traits() const override { return {}; }
  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    if (weights_.n_elem != samples.x.n_cols + 1) {
      throw FitError(fmt::format("{} inputs need {} weights, the constant last, but {} are given",
                                 samples.x.n_cols, samples.x.n_cols + 1, weights_.n_elem));
    }
    return {.model = std::make_shared<LinearUnit>("fixed_weights", weights_)};
  }

 private:
  arma::vec weights_;
};

}  // namespace

ModelType mean_type() {
  return {"mean", "Predicts the mean of the training targets.",
          [](Parameters&) { return std::make_shared<Mean>(); }, LinearUnit::restore};
}

ModelType linear_type() {
  return {"linear", "Least squares or ridge regression, with a constant that is not penalised.",
          [](Parameters& parameters) {
            return std::make_shared<Linear>(
                parameters.real("ridge", 0, Range::at_least(0), "Penalty on the sum of squared weights."));
          },
          LinearUnit::restore};
}

ModelType fixed_weights_type() {
  return {"fixed_weights", "Applies a published linear model; nothing is learned.",
          [](Parameters& parameters) {
            const auto weights =
                parameters.reals("weights", {}, {}, "A weight per input, then the constant.");
            parameters.require(!weights.empty(), "weights", "fixed_weights needs 'weights'");
            return std::make_shared<FixedWeights>(weights);
          },
          LinearUnit::restore};
}

}  // namespace moviola

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "preprocess/affine.hpp"
#include "preprocess/principal_axes.hpp"
#include "preprocess/step_types.hpp"

namespace moviola {
namespace {

class Pca : public Step {
 public:
  explicit Pca(Parameters& parameters)
      : variance_(parameters.real("variance", 0.95, {.low = 0, .high = 1, .low_excluded = true},
                                  "Keep the fewest components that reach this share of the variance.")),
        components_(
            parameters.optional_integer("components", Range::at_least(1), "Or keep so many.").value_or(0)),
        standardize_(
            parameters.flag("standardize", true, "Use the correlation matrix, not the covariance.")) {
    parameters.require(!parameters.has("variance") || !parameters.has("components"), "components",
                       "give 'variance' or 'components', not both");
  }

  [[nodiscard]] StepTraits traits() const override { return {.scales = true, .figures = {"components"}}; }

  [[nodiscard]] StepFit fit(const StepSamples& samples) const override {
    const arma::mat& x = samples.x;
    if (components_ > x.n_cols) {
      throw FitError(fmt::format("pca cannot keep {} components of {} inputs", components_, x.n_cols));
    }
    const auto step = std::make_shared<AffineStep>(fit_standardize(x));
    step->type = "pca";
    const arma::vec varying = step->factor(arma::find(step->factor));
    const double total =
        static_cast<double>(x.n_rows - 1) *
        (standardize_ ? static_cast<double>(varying.n_elem) : arma::accu(arma::square(1 / varying)));
    if (!standardize_) step->factor = arma::sign(step->factor);
    const ScaledTable scaled{x, step->centre, step->factor};

    if (!std::isfinite(total) || !step->centre.is_finite() || !step->factor.is_finite())
      throw FitError("the inputs' variances overflow; let pca standardize them");
    if (total == 0) throw FitError("pca needs an input that varies in the training rows");
    const PrincipalAxes axes =
        principal_axes(scaled, components_ > 0 ? std::optional(components_) : std::nullopt, samples.stop);
    const arma::vec variances = arma::clamp(axes.squares, 0, arma::datum::inf);
    const bool has_all = variances.n_elem == std::min(x.n_rows, x.n_cols);
    const arma::vec cumulative = arma::cumsum(variances) / (has_all ? arma::accu(variances) : total);

    constexpr double kRounding = 1e-12;
    const arma::uword reaching = 1 + arma::accu(cumulative < variance_ - kRounding);
    const arma::uword kept = components_ > 0 ? components_ : std::min(reaching, variances.n_elem);
    // An axis with no variance holds only rounding error, which a later scaling step would blow up.
    const arma::uword real = std::min<arma::uword>(kept, arma::accu(variances > kRounding * variances[0]));
    step->rotation = loadings_of(scaled, axes.vectors.head_cols(real));
    step->rotation.each_col([](arma::vec& loadings) {
      if (loadings[arma::abs(loadings).index_max()] < 0) loadings *= -1;
    });
    step->rotation.resize(x.n_cols, kept);

    StepFit fit{.step = step,
                .figures = {{"components", {static_cast<double>(kept)}}},
                .curves = {{"pca: cumulative variance",
                            {cumulative.begin(), cumulative.end()},
                            Curve::Kind::cumulative_variance}}};
    for (arma::uword axis = 1; axis <= kept; ++axis) fit.columns.push_back({fmt::format("pc{}", axis)});
    return fit;
  }

 private:
  double variance_;
  arma::uword components_;  // 0 to go by the variance.
  bool standardize_;
};

}  // namespace

StepType pca_step_type() {
  return {"pca",
          "Principal components, each signed so that its largest loading is positive. Reports the figure "
          "`components`.",
          [](Parameters& parameters) { return std::make_shared<Pca>(parameters); }, AffineStep::restore};
}

}  // namespace moviola

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "preprocess/affine.hpp"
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
    if (!standardize_) step->factor = arma::sign(step->factor);
    const arma::mat centred = step->apply(x);

    // The smaller of X'X and XX' has all the variances that are not zero.
    const bool wide = x.n_cols > x.n_rows;
    const double side = std::min(x.n_rows, x.n_cols);
    require_model_memory(4 * sizeof(double) * side * side, "pca");
    const arma::mat products = wide ? arma::mat(centred * centred.t()) : arma::mat(centred.t() * centred);
    if (!products.is_finite()) throw FitError("the inputs' variances overflow; let pca standardize them");
    arma::vec variances;
    arma::mat vectors;
    if (!arma::eig_sym(variances, vectors, products) || !(arma::accu(variances) > 0)) {
      throw FitError("pca needs an input that varies in the training rows");
    }
    variances = arma::clamp(arma::reverse(variances), 0, arma::datum::inf);
    const arma::vec cumulative = arma::cumsum(variances) / arma::accu(variances);

    constexpr double kRounding = 1e-12;
    const arma::uword reaching = 1 + arma::accu(cumulative < variance_ - kRounding);
    const arma::uword kept = components_ > 0 ? components_ : std::min(reaching, variances.n_elem);
    // An axis with no variance holds only rounding error, which a later scaling step would blow up.
    const arma::uword real = std::min<arma::uword>(kept, arma::accu(variances > kRounding * variances[0]));
    step->rotation = arma::fliplr(vectors.tail_cols(real));
    if (wide) step->rotation = arma::normalise(centred.t() * step->rotation);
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

#include "preprocess/affine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

AffineStep blank_step(std::string type, arma::uword inputs) {
  return {std::move(type), arma::vec(inputs), arma::vec(inputs), arma::vec(inputs)};
}

}  // namespace

arma::mat AffineStep::apply(arma::mat x) const {
  if (x.empty()) return arma::zeros(x.n_rows, width());
  for (arma::uword input = 0; input < centre.n_elem; ++input) {
    arma::vec column = x.unsafe_col(input);
    column = (column - centre[input]) * factor[input] + shift[input];
  }
  if (rotation.empty()) return x;
  return x * rotation;
}

Json AffineStep::save() const {
  Json saved = {{"type", type},
                {"centre", vector_to_json(centre)},
                {"factor", vector_to_json(factor)},
                {"shift", vector_to_json(shift)}};
  if (!rotation.empty()) saved["axes"] = matrix_to_json(rotation.t());
  return saved;
}

AffineStep AffineStep::restore(const Json& saved, arma::uword inputs) {
  AffineStep step{saved.at("type").get<std::string>(), vector_from_json(saved.at("centre"), inputs),
                  vector_from_json(saved.at("factor"), inputs), vector_from_json(saved.at("shift"), inputs)};
  if (saved.contains("axes")) step.rotation = matrix_from_json(saved.at("axes"), inputs).t();
  return step;
}

AffineStep fit_standardize(const arma::mat& x) {
  AffineStep step = blank_step("standardize", x.n_cols);
  for (arma::uword input = 0; input < x.n_cols; ++input) {
    const arma::vec column = x.unsafe_col(input);
    step.centre[input] = arma::mean(column);
    if (arma::any(column != column[0])) step.factor[input] = 1 / arma::stddev(column);
  }
  return step;
}

AffineStep fit_minmax(const arma::mat& x, double low, double high) {
  AffineStep step = blank_step("minmax", x.n_cols);
  for (arma::uword input = 0; input < x.n_cols; ++input) {
    const arma::vec column = x.unsafe_col(input);
    step.centre[input] = column.min();
    const double range = column.max() - step.centre[input];
    if (range == 0) continue;
    step.factor[input] = (high - low) / range;
    step.shift[input] = low;
  }
  return step;
}

AffineStep fit_pca(const arma::mat& x, const PcaOptions& options) {
  if (static_cast<arma::uword>(options.components) > x.n_cols) {
    throw FitError(fmt::format("pca cannot keep {} components of {} inputs", options.components, x.n_cols));
  }
  require_model_memory(4.0 * sizeof(double) * x.n_cols * x.n_cols, "pca");
  AffineStep step = fit_standardize(x);
  step.type = "pca";
  if (!options.standardize) step.factor = arma::sign(step.factor);
  const arma::mat centred = step.apply(x);
  arma::vec variances;
  arma::mat axes;
  if (!arma::eig_sym(variances, axes, centred.t() * centred) || !(arma::accu(variances) > 0)) {
    throw FitError("pca needs an input that varies in the training rows");
  }
  variances = arma::clamp(arma::reverse(variances), 0, arma::datum::inf);
  const arma::vec cumulative = arma::cumsum(variances) / arma::accu(variances);
  step.cumulative_variance.assign(cumulative.begin(), cumulative.end());

  constexpr double kRounding = 1e-12;
  const arma::uword kept =
      options.components > 0 ? options.components : 1 + arma::accu(cumulative < options.variance - kRounding);
  step.rotation = arma::fliplr(axes.tail_cols(std::min(kept, axes.n_cols)));
  for (arma::uword axis = 0; axis < step.rotation.n_cols; ++axis) {
    auto loadings = step.rotation.col(axis);
    // An axis with no variance holds only rounding error, which a later scaling step would blow up.
    if (variances[axis] <= kRounding * variances[0]) loadings.zeros();
    if (loadings[arma::abs(loadings).index_max()] < 0) loadings *= -1;
  }
  return step;
}

}  // namespace moviola

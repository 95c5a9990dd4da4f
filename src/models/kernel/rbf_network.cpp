#include <fmt/format.h>

#include "core/limits.hpp"
#include "models/kernel/k_means.hpp"
#include "models/kernel/kernel_expansion.hpp"
#include "models/kernel/kernel_models.hpp"
#include "numeric/kernel_matrix.hpp"

namespace moviola {
namespace {

struct RbfNetworkOptions {
  std::optional<int> centres;
  std::optional<double> gamma;
  std::optional<double> ridge;
};

struct RbfOutputLayer {
  Kernel kernel;
  arma::vec weights;                ///< The constant last.
  double error = arma::datum::inf;  ///< Generalised cross-validation (Golub, Heath and Wahba 1979).
};

/// Ridge regression on the units' outputs. Without a `ridge`, it takes the one with the least error.
RbfOutputLayer fit_rbf_output(const Kernel& kernel, const arma::mat& distances, const arma::vec& y,
                              std::optional<double> ridge) {
  arma::mat hidden(y.n_elem, distances.n_cols, arma::fill::none);
  for (arma::uword unit = 0; unit < hidden.n_cols; ++unit) {
    kernel_values(kernel, nullptr, distances.colptr(unit), y.n_elem, hidden.colptr(unit));
  }
  const arma::rowvec hidden_mean = arma::mean(hidden, 0);
  hidden.each_row() -= hidden_mean;
  const arma::vec target = y - arma::mean(y);
  arma::vec spectrum;
  arma::mat directions;
  if (!arma::eig_sym(spectrum, directions, hidden.t() * hidden)) {
    throw FitError("the RBF network's output layer could not be solved; standardize the inputs");
  }
  // Directions that rounding cannot tell from zero get no weight.
  const double largest = spectrum.max();
  const arma::uvec real = arma::find(spectrum > 1e-13 * largest + 1e-20);
  spectrum = spectrum(real).eval();
  directions = directions.cols(real).eval();
  const arma::vec projection = directions.t() * (hidden.t() * target);

  RbfOutputLayer layer{kernel};
  const arma::vec ridges = ridge ? arma::vec{*ridge} : arma::vec(largest * arma::logspace(2, -11, 53));
  double best_ridge = ridges[0];
  const double total = arma::dot(target, target);
  for (const double candidate : ridges) {
    const arma::vec shrunk = spectrum + candidate;
    const double squares = total - arma::accu(arma::square(projection / shrunk) % (shrunk + candidate));
    const double freedom = y.n_elem - 1.0 - arma::accu(spectrum / shrunk);
    if (const double error = squares / (freedom * freedom); freedom >= 1 && error < layer.error) {
      layer.error = error;
      best_ridge = candidate;
    }
  }
  const arma::vec weights = directions * (projection / (spectrum + best_ridge));
  layer.weights = arma::join_cols(weights, arma::vec{arma::mean(y) - arma::dot(hidden_mean, weights)});
  return layer;
}

class RbfNetwork : public Model {
 public:
  explicit RbfNetwork(const RbfNetworkOptions& options) : options_(options) {}
  [[nodiscard]] Traits traits() const override { return {.wants_scaled_inputs = true}; }
  void check(const TrainingShape& shape) const override {
    const double centres = centre_count(shape.rows, shape.inputs);
    require_model_memory(sizeof(double) * centres * (2.0 * shape.rows + 4 * centres), "the RBF network");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random random) const override {
    const arma::uword rows = samples.x.n_rows;
    const Clusters clusters = k_means(samples.x, centre_count(rows, samples.x.n_cols), random);
    const Kernel kernel = kernel_for({.rho2 = 1, .gamma = options_.gamma}, samples.x);
    arma::mat distances;
    PackedRows(samples.x).measure(PairMeasure::squared_distance, 0, rows, clusters.centres, distances);
    RbfOutputLayer best = fit_rbf_output(kernel, distances, samples.y, options_.ridge);
    if (!options_.gamma) {
      for (const double factor : {1.0 / 16, 1.0 / 4, 4.0, 16.0}) {
        const RbfOutputLayer layer =
            fit_rbf_output({.rho2 = 1, .gamma = factor * kernel.gamma}, distances, samples.y, options_.ridge);
        if (layer.error < best.error) best = layer;
      }
    }
    return {
        .model =
            std::make_shared<KernelExpansion>("rbf_network", best.kernel, clusters.centres.t(), best.weights),
        .cap_reached =
            clusters.settled ? "" : fmt::format("k-means stopped at {} iterations", kMaxKMeansIterations)};
  }

 private:
  [[nodiscard]] arma::uword centre_count(arma::uword rows, arma::uword inputs) const {
    if (options_.centres) return std::min<arma::uword>(*options_.centres, rows);
    return std::min((rows + 1) / 2, std::max<arma::uword>(50, 2 * inputs));
  }

  RbfNetworkOptions options_;
};

}  // namespace

ModelType rbf_network_type() {
  return {
      "rbf_network", "Gaussian units at k-means centres, with a ridge regression on their outputs.",
      [](Parameters& parameters) {
        return std::make_shared<RbfNetwork>(RbfNetworkOptions{
            parameters.optional_integer(
                "centres", Range::at_least(1),
                "Hidden units, at most one per distinct row. By default 50 or two per input, whichever is "
                "more, up to half the rows."),
            parameters.optional_real("gamma", Range::above(0),
                                     "Of the units; larger is narrower. By default the best by generalised "
                                     "cross-validation of five values around the rbf kernel's default."),
            parameters.optional_real("ridge", Range::at_least(0),
                                     "Penalty on the squared output weights. By default chosen by "
                                     "generalised cross-validation on the training rows.")});
      },
      KernelExpansion::restore};
}

}  // namespace moviola

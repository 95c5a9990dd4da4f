#include "models/kernel/kernel_expansion.hpp"

#include <nlohmann/json.hpp>

#include "numeric/kernel_matrix.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {

KernelExpansion::KernelExpansion(std::string type, const Kernel& kernel, const arma::mat& vectors,
                                 arma::vec weights, std::optional<Uncertainty> uncertainty)
    : type_(std::move(type)),
      kernel_(kernel),
      points_(vectors.t()),
      weights_(std::move(weights)),
      uncertainty_(std::move(uncertainty)) {}

Predictions KernelExpansion::predict(const Inputs& inputs) const {
  // Not through BLAS, so that a row's bits do not depend on the rows around it.
  constexpr arma::uword kChunk = 2 * kPanelRows;
  const arma::uword rows = inputs.x.n_rows;
  const PackedRows packed(inputs.x);
  Predictions predictions{.value = arma::vec(rows), .sd = arma::vec(uncertainty_ ? rows : 0)};
  arma::mat dots;
  arma::mat distances;
  arma::mat design;
  arma::vec sum(kChunk);
  for (arma::uword first = 0; first < rows; first += kChunk) {
    const arma::uword count = std::min(kChunk, rows - first);
    if (kernel_.rho1 != 0) packed.measure(PairMeasure::dot_product, first, count, points_, dots);
    if (kernel_.rho2 != 0) packed.measure(PairMeasure::squared_distance, first, count, points_, distances);
    design.set_size(whole_panel_rows(count), weights_.n_elem);
    kernel_values(kernel_, dots.memptr(), distances.memptr(), design.n_rows * points_.n_cols,
                  design.memptr());
    design.tail_cols(1).ones();
    weighted_column_sum(design.memptr(), design.n_rows, weights_.memptr(), weights_.n_elem, sum.memptr());
    predictions.value.subvec(first, arma::size(count, 1)) = sum.head(count);
    if (!uncertainty_) continue;
    arma::vec variance(kChunk, arma::fill::value(uncertainty_->noise_sd * uncertainty_->noise_sd));
    for (arma::uword column = 0; column < weights_.n_elem; ++column) {
      weighted_column_sum(design.memptr(), design.n_rows, uncertainty_->factor.colptr(column), column + 1,
                          sum.memptr());
      variance += arma::square(sum);
    }
    predictions.sd.subvec(first, arma::size(count, 1)) = arma::sqrt(variance.head(count));
  }
  return predictions;
}

Json KernelExpansion::save() const {
  Json saved = {{"type", type_},
                {"kernel", kernel_to_json(kernel_)},
                {"vectors", matrix_to_json(points_.t())},
                {"weights", vector_to_json(weights_)}};
  if (uncertainty_) {
    saved["noise_sd"] = uncertainty_->noise_sd;
    Json& factor = saved["covariance_factor"];
    for (arma::uword column = 0; column < weights_.n_elem; ++column) {
      factor.push_back(vector_to_json(uncertainty_->factor.col(column).head(column + 1)));
    }
  }
  return saved;
}

FittedModelPtr KernelExpansion::restore(const Json& saved, arma::uword inputs) {
  const auto type = saved.at("type").get<std::string>();
  const arma::mat vectors = matrix_from_json(saved.at("vectors"), inputs);
  arma::vec weights = vector_from_json(saved.at("weights"), vectors.n_rows + 1);
  std::optional<Uncertainty> uncertainty;
  if (type == "rvm") {
    const Json& factor = saved.at("covariance_factor");
    if (!factor.is_array() || factor.size() != weights.n_elem) {
      throw InputError("covariance_factor must have a list for each weight");
    }
    // Every list is checked before the square is allocated, so a small file cannot claim a large one.
    std::vector<arma::vec> columns;
    for (const Json& column : factor) columns.push_back(vector_from_json(column, columns.size() + 1));
    uncertainty = {saved.at("noise_sd").get<double>(), arma::mat(weights.n_elem, weights.n_elem)};
    if (uncertainty->noise_sd < 0) throw InputError("noise_sd must be at least 0");
    for (const arma::vec& column : columns) {
      uncertainty->factor.col(column.n_elem - 1).head(column.n_elem) = column;
    }
  }
  return std::make_shared<KernelExpansion>(type, kernel_from_json(saved.at("kernel")), vectors,
                                           std::move(weights), std::move(uncertainty));
}

}  // namespace moviola

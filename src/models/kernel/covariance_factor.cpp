#include "models/kernel/covariance_factor.hpp"

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "numeric/kernel_simd.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {

arma::vec weighted_sum_variance(const arma::mat& design, const arma::mat& factor, double floor,
                                const arma::uword* which) {
  arma::vec variance(design.n_rows, arma::fill::value(floor));
  arma::vec sum(design.n_rows);
  for (arma::uword column = 0; column < factor.n_cols; ++column) {
    weighted_column_sum(design.memptr(), design.n_rows, factor.colptr(column), column + 1, sum.memptr(),
                        which);
    variance += arma::square(sum);
  }
  return variance;
}

Json factor_to_json(const arma::mat& factor) {
  Json columns = Json::array();
  for (arma::uword column = 0; column < factor.n_cols; ++column) {
    columns.push_back(vector_to_json(factor.col(column).head(column + 1)));
  }
  return columns;
}

arma::mat factor_from_json(const Json& json, arma::uword weights) {
  if (!json.is_array() || json.size() != weights) {
    throw InputError("covariance_factor must have a list for each weight");
  }
  // Every list is checked before the square is allocated, so a small file cannot claim a large one.
  std::vector<arma::vec> columns;
  for (const Json& column : json) columns.push_back(vector_from_json(column, columns.size() + 1));
  arma::mat factor(weights, weights);
  for (const arma::vec& column : columns) factor.col(column.n_elem - 1).head(column.n_elem) = column;
  return factor;
}

}  // namespace moviola

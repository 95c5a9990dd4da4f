#include "numeric/matrix_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace moviola {
namespace {

void require_list(const Json& json, std::optional<arma::uword> size) {
  if (!json.is_array()) throw InputError(fmt::format("expected a list, found a {}", json.type_name()));
  if (size && json.size() != *size) {
    throw InputError(fmt::format("expected a list of {}, found one of {}", *size, json.size()));
  }
}

}  // namespace

Json vector_to_json(const arma::vec& vector) { return std::vector<double>(vector.begin(), vector.end()); }

Json matrix_to_json(const arma::mat& matrix) {
  Json rows = Json::array();
  for (arma::uword row = 0; row < matrix.n_rows; ++row) rows.push_back(vector_to_json(matrix.row(row).t()));
  return rows;
}

arma::vec vector_from_json(const Json& json, std::optional<arma::uword> size) {
  require_list(json, size);
  arma::vec vector(json.get<std::vector<double>>());
  if (!vector.is_finite()) throw InputError("expected finite numbers");
  return vector;
}

arma::mat matrix_from_json(const Json& json, arma::uword columns, std::optional<arma::uword> rows) {
  require_list(json, rows);
  for (const Json& row : json) require_list(row, columns);
  arma::mat matrix(json.size(), columns);
  for (arma::uword row = 0; row < matrix.n_rows; ++row) matrix.row(row) = vector_from_json(json[row]).t();
  return matrix;
}

}  // namespace moviola

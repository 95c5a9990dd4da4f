#pragma once

#include <armadillo>
#include <optional>

#include "core/json.hpp"

namespace moviola {

/// A vector is a list of numbers, and a matrix a list of rows. Both read back to the same bits.
Json vector_to_json(const arma::vec& vector);
Json matrix_to_json(const arma::mat& matrix);

/// These throw InputError unless the value has the given size and only finite numbers.
arma::vec vector_from_json(const Json& json, std::optional<arma::uword> size = std::nullopt);
arma::mat matrix_from_json(const Json& json, arma::uword columns,
                           std::optional<arma::uword> rows = std::nullopt);

}  // namespace moviola

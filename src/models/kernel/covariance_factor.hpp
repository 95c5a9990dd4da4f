#pragma once

#include <armadillo>

#include "core/json.hpp"

// The covariance of a relevance vector machine's weights is F F', for an upper triangular F.
namespace moviola {

/// For each row of `design` (whole panels), `floor` plus the variance of its weighted sum. The weights are
/// for the columns `which`, or else for the first.
arma::vec weighted_sum_variance(const arma::mat& design, const arma::mat& factor, double floor,
                                const arma::uword* which = nullptr);

/// The columns, each down to the diagonal.
Json factor_to_json(const arma::mat& factor);
/// Throws InputError unless it is a triangle for so many weights.
arma::mat factor_from_json(const Json& json, arma::uword weights);

}  // namespace moviola

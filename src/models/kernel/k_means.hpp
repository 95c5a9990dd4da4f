#pragma once

#include <armadillo>
#include <stop_token>

#include "core/random.hpp"

namespace moviola {

inline constexpr int kMaxKMeansIterations = 300;

struct Clusters {
  arma::mat centres;  ///< A column per centre.
  bool settled = false;
};

/// Lloyd's algorithm from k-means++ seeds (Arthur and Vassilvitskii 2007). It gives fewer than `count`
/// centres if `x` has fewer distinct rows.
Clusters k_means(const arma::mat& x, arma::uword count, Random random, const std::stop_token& stop = {});

}  // namespace moviola

#include "models/kernel/k_means.hpp"

#include <algorithm>

#include "core/cancellation.hpp"
#include "numeric/kernel_matrix.hpp"

namespace moviola {
namespace {

/// Draws each seed with a probability in proportion to its squared distance from the nearest earlier one.
arma::mat seed_centres(const PackedRows& rows, const arma::mat& points, arma::uword count, Random& random,
                       const std::stop_token& stop) {
  std::vector<arma::uword> seeds{random.below(points.n_cols)};
  arma::vec nearest(points.n_cols, arma::fill::value(arma::datum::inf));
  arma::mat distances;
  while (seeds.size() < count) {
    stop_if_requested(stop);
    rows.measure(PairMeasure::squared_distance, 0, points.n_cols, points.col(seeds.back()), distances);
    nearest = arma::min(nearest, distances.col(0).head(points.n_cols));
    const arma::vec running = arma::cumsum(nearest);
    const auto* drawn = std::upper_bound(running.begin(), running.end(), random.uniform(0, running.back()));
    if (drawn == running.end()) break;  // Every row is a seed already.
    seeds.push_back(drawn - running.begin());
  }
  return points.cols(arma::uvec(seeds));
}

}  // namespace

Clusters k_means(const arma::mat& x, arma::uword count, Random random, const std::stop_token& stop) {
  const PackedRows rows(x);
  const arma::mat points = x.t();
  Clusters clusters{.centres = seed_centres(rows, points, count, random, stop)};
  // Settled means that the centres' mean squared step is this share of the data's variance.
  constexpr double kSettledShare = 1e-4;
  const double settled_shift = kSettledShare * arma::accu(arma::var(x, 1, 0)) * clusters.centres.n_cols;
  arma::mat distances;
  for (int iteration = 0; iteration < kMaxKMeansIterations && !clusters.settled; ++iteration) {
    stop_if_requested(stop);
    arma::mat steps(arma::size(clusters.centres));
    arma::rowvec members(steps.n_cols);
    for (arma::uword first = 0; first < x.n_rows; first += kPanelRows) {
      rows.measure(PairMeasure::squared_distance, first, kPanelRows, clusters.centres, distances);
      const arma::uvec nearest = arma::index_min(distances, 1);
      for (arma::uword row = first; row < std::min<arma::uword>(first + kPanelRows, x.n_rows); ++row) {
        const arma::uword centre = nearest[row - first];
        steps.col(centre) += points.col(row) - clusters.centres.col(centre);
        ++members[centre];
      }
    }
    steps.each_row() /= arma::clamp(members, 1, arma::datum::inf);  // A centre without rows stays.
    clusters.centres += steps;
    clusters.settled = arma::dot(steps, steps) <= settled_shift;
  }
  return clusters;
}

}  // namespace moviola

#include "models/kernel/neighbours/neighbour_index.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/cancellation.hpp"
#include "models/kernel/neighbours/search_simd.hpp"

namespace moviola {
namespace {

/// Queries go through the rows together, so that each row is fetched from memory once for them all.
constexpr arma::uword kQueriesAtOnce = 48;

/// A search of a tree visits about twice as many leaves for each further input.
std::variant<KdTree, RoughRows> neighbour_finder(const arma::mat& points) {
  constexpr double kRowsPerVisit = 64;
  if (points.n_rows > 0 && points.n_cols >= kRowsPerVisit * std::exp2(points.n_rows)) {
    return KdTree(points.memptr(), points.n_cols, points.n_rows);
  }
  return RoughRows(points.memptr(), points.n_cols, points.n_rows);
}

/// Queries that follow each other then visit the same leaves, which are still in the cache.
arma::uvec in_order_of_leaves(const KdTree& tree, const arma::mat& queries) {
  std::vector<std::size_t> leaves(queries.n_cols);
  std::vector<std::size_t> ends(tree.branches.size());
  for (arma::uword query = 0; query < queries.n_cols; ++query) {
    ++ends[leaves[query] = tree.leaf_of(queries.colptr(query))];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  arma::uvec order(queries.n_cols);
  for (arma::uword query = 0; query < queries.n_cols; ++query) order[--ends[leaves[query]]] = query;
  return order;
}

}  // namespace

NeighbourIndex::NeighbourIndex(arma::mat points)
    : points_(std::move(points)), finder_(neighbour_finder(points_)) {}

void NeighbourIndex::search(const arma::mat& queries, arma::uword count,
                            const std::function<void(const Neighbours&)>& use,
                            const std::stop_token& stop) const {
  const auto* tree = std::get_if<KdTree>(&finder_);
  const arma::uvec order =
      tree != nullptr ? in_order_of_leaves(*tree, queries) : arma::regspace<arma::uvec>(0, queries.n_cols - 1);
  Neighbours found;
  for (arma::uword first = 0; first < queries.n_cols; first += kQueriesAtOnce) {
    stop_if_requested(stop);
    found.queries = order.subvec(first, std::min(first + kQueriesAtOnce, queries.n_cols) - 1);
    const arma::mat some = queries.cols(found.queries);
    found.rows.set_size(count, some.n_cols);
    found.squared_distances.set_size(count, some.n_cols);
    const NeighbourQuest quest{some.memptr(), some.n_cols, count, found.rows.memptr(),
                               found.squared_distances.memptr()};
    if (tree != nullptr) {
      search_tree(*tree, quest);
    } else {
      search_all_rows(std::get<RoughRows>(finder_), points_.memptr(), quest);
    }
    use(found);
  }
}

}  // namespace moviola

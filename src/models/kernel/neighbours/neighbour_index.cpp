#include "models/kernel/neighbours/neighbour_index.hpp"

#include <algorithm>
#include <numeric>

#include "core/cancellation.hpp"
#include "models/kernel/neighbours/shortlist_simd.hpp"

namespace moviola {
namespace {

constexpr arma::uword kMostTreeInputs = 12;
constexpr arma::uword kLeafRows = 128;
/// Queries go through the rows together, so that each row is fetched from memory once for them all.
constexpr arma::uword kQueriesAtOnce = 64;

}  // namespace

/// For some queries.
class NeighbourIndex::Search {
 public:
  /// `points` has a column per query.
  Search(const NeighbourIndex& index, const arma::mat& points, arma::uword count)
      : index_(index),
        length_((count + kShortlistStep - 1) / kShortlistStep * kShortlistStep),
        list_distances_(length_ + 1, points.n_cols, arma::fill::value(arma::datum::inf)),
        list_rows_(length_ + 1, points.n_cols) {
    list_distances_.row(0).fill(-1);
    if (index_.branches_[0].left == 0) {
      scan(index_.branches_[0], points, 0);
    } else {
      for (arma::uword query = 0; query < points.n_cols; ++query) descend(0, points.col(query), query);
    }
  }

  void write(Neighbours& found, arma::uword first) const {
    for (arma::uword rank = 0; rank < found.rows.n_cols; ++rank) {
      for (arma::uword query = 0; query < list_rows_.n_cols; ++query) {
        found.rows.at(first + query, rank) = static_cast<std::uint32_t>(list_rows_.at(rank + 1, query));
        found.squared_distances.at(first + query, rank) = list_distances_.at(rank + 1, query);
      }
    }
  }

 private:
  void descend(std::size_t place, const arma::mat& point, arma::uword query) {
    const Branch& branch = index_.branches_[place];
    double least = 0;
    for (arma::uword input = 0; input < point.n_elem; ++input) {
      const double gap =
          point[input] - std::min(std::max(point[input], branch.low[input]), branch.high[input]);
      least += gap * gap;
    }
    // The rows' own distances are rounded differently.
    if (least * (1 - 1e-12) > list_distances_.at(length_, query)) return;
    if (branch.left == 0) return scan(branch, point, query);
    const bool on_left = point[branch.input] < branch.cut;
    descend(on_left ? branch.left : branch.right, point, query);
    descend(on_left ? branch.right : branch.left, point, query);
  }

  void scan(const Branch& leaf, const arma::mat& points, arma::uword first_query) {
    for (arma::uword first = leaf.first; first < leaf.first + leaf.count; first += kLeafRows) {
      const arma::uword count = std::min(kLeafRows, leaf.first + leaf.count - first);
      index_.rows_.measure(PairMeasure::squared_distance, first, count, points, distances_);
      for (arma::uword at = 0; at < points.n_cols; ++at) {
        admit_to_shortlist(
            {&list_distances_.at(1, first_query + at), &list_rows_.at(1, first_query + at), length_},
            distances_.colptr(at), index_.row_numbers_.memptr() + first, count);
      }
    }
  }

  const NeighbourIndex& index_;
  arma::uword length_;
  arma::mat list_distances_;  // A Shortlist in each column.
  arma::mat list_rows_;
  arma::mat distances_;  // Of the latest scan.
};

NeighbourIndex::NeighbourIndex(const arma::mat& x)
    : order_(x.n_rows), rows_(arranged(x)), row_numbers_(arma::conv_to<arma::vec>::from(order_)) {}

arma::mat NeighbourIndex::arranged(const arma::mat& x) {
  std::iota(order_.begin(), order_.end(), 0);
  if (x.n_cols == 0 || x.n_cols > kMostTreeInputs) {
    branches_.push_back({0, x.n_rows});
  } else {
    grow(x, 0, x.n_rows);
  }
  return x.rows(order_);
}

std::size_t NeighbourIndex::grow(const arma::mat& x, arma::uword first, arma::uword count) {
  const std::size_t place = branches_.size();
  branches_.emplace_back();
  Branch branch{first, count};
  if (count <= kLeafRows) {
    const arma::mat rows = x.rows(order_.subvec(first, first + count - 1));
    branch.low = arma::min(rows, 0);
    branch.high = arma::max(rows, 0);
  } else {
    // The input that varies most among some of the rows.
    constexpr arma::uword kRowsLookedAt = 64;
    const arma::uvec some = first + arma::regspace<arma::uvec>(0, kRowsLookedAt - 1) * count / kRowsLookedAt;
    branch.input = arma::var(x.rows(order_(some).eval()), 1, 0).eval().index_max();
    const double* values = x.colptr(branch.input);
    const arma::uword half = whole_panel_rows(count / 2);
    arma::uword* rows = order_.memptr() + first;
    std::nth_element(rows, rows + half, rows + count,
                     [&](arma::uword a, arma::uword b) { return values[a] < values[b]; });
    branch.cut = values[rows[half]];
    branch.left = grow(x, first, half);
    branch.right = grow(x, first + half, count - half);
    branch.low = arma::min(branches_[branch.left].low, branches_[branch.right].low);
    branch.high = arma::max(branches_[branch.left].high, branches_[branch.right].high);
  }
  branches_[place] = std::move(branch);
  return place;
}

Neighbours NeighbourIndex::search(const arma::mat& queries, arma::uword count,
                                  const std::stop_token& stop) const {
  Neighbours found{{queries.n_rows, count, arma::fill::none}, {queries.n_rows, count, arma::fill::none}};
  for (arma::uword first = 0; first < queries.n_rows; first += kQueriesAtOnce) {
    stop_if_requested(stop);
    Search(*this, queries.rows(first, std::min(first + kQueriesAtOnce, queries.n_rows) - 1).t(), count)
        .write(found, first);
  }
  return found;
}

}  // namespace moviola

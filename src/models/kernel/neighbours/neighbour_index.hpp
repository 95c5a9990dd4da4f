#pragma once

#include <armadillo>
#include <cstdint>
#include <stop_token>
#include <vector>

#include "numeric/kernel_matrix.hpp"

namespace moviola {

/// A row per query and a column per neighbour, the nearest first. Of two equally near, the earlier row comes
/// first.
struct Neighbours {
  arma::Mat<std::uint32_t> rows;
  arma::mat squared_distances;
};

/// Finds the nearest rows exactly: by a k-d tree (Friedman, Bentley and Finkel 1977) if there are few inputs,
/// and otherwise, where a tree rules little out, by looking at them all. Safe to search from several threads.
class NeighbourIndex {
 public:
  explicit NeighbourIndex(const arma::mat& x);

  /// `count` is at most the number of rows.
  [[nodiscard]] Neighbours search(const arma::mat& queries, arma::uword count,
                                  const std::stop_token& stop = {}) const;

 private:
  /// A stretch of `order_`. Unless it is a leaf, it is cut in two by one input.
  struct Branch {
    arma::uword first = 0;
    arma::uword count = 0;
    arma::rowvec low;  ///< The corners of the box around its rows.
    arma::rowvec high;
    arma::uword input = 0;
    double cut = 0;
    std::size_t left = 0;  ///< 0 for a leaf.
    std::size_t right = 0;
  };
  class Search;

  /// Orders the rows so that each branch's are together.
  arma::mat arranged(const arma::mat& x);
  std::size_t grow(const arma::mat& x, arma::uword first, arma::uword count);

  arma::uvec order_;
  std::vector<Branch> branches_;
  PackedRows rows_;
  arma::vec row_numbers_;  // `order_`, as a Shortlist takes it.
};

}  // namespace moviola

#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "models/trees/rank_set.hpp"
#include "models/trees/ranked_inputs.hpp"
#include "models/trees/tree.hpp"

namespace moviola::trees {

/// A training row in a node.
struct Member {
  std::uint32_t row = 0;
  std::uint32_t label = 0;  ///< Its place in NodeRows::shares.
  double weight = 0;        ///< The row's own, times the number of times that it was drawn.
  double excess = 0;        ///< The weight times the target's distance above the node's mean.
};

/// The Gini impurity is the squared error of the classes' indicators, so one criterion serves for both.
struct NodeRows {
  std::span<const Member> members;
  double weight = 0;
  /// Of the classes that are present, if there are over two. Otherwise it is empty, and `excess` is used.
  std::span<const double> shares;
};

/// Finds a node's best split, one input at a time. It keeps its buffers from node to node.
class SplitSearch {
 public:
  SplitSearch(const Samples& samples, const RankedInputs& inputs, std::size_t min_leaf);

  void start(const NodeRows& node);
  /// Tries every split of the input (Breiman, Friedman, Olshen and Stone 1984), or one drawn at random
  /// (Geurts, Ernst and Wehenkel 2006). They return false if it is constant in the node.
  bool try_every_split(std::uint32_t input);
  bool try_random_split(std::uint32_t input, Random& random);

  /// How far the best split lowers the weighted squared error; negative if none was found.
  [[nodiscard]] double gain() const { return gain_; }
  [[nodiscard]] const Split& best();
  /// Puts the node's members that go left first, and returns their number.
  std::size_t divide(std::span<Member> members);

 private:
  /// Sums over the node's rows that share a rank.
  struct Bin {
    double weight = 0;
    double excess = 0;
  };
  /// The first `bins` of `order_` go left.
  struct Cut {
    std::size_t bins = 0;
    double left_weight = 0;
  };

  void fill_bins(const RankedInput& input);
  void empty_bins();
  void order_levels();
  /// Tries the cuts of `order_` after `fewest` to `most` bins, and keeps one that beats the best.
  void try_cuts(std::uint32_t input, std::size_t fewest, std::size_t most);
  template <class AddBin>
  Cut best_cut(std::size_t fewest, std::size_t most, AddBin squared_excess_with);
  void keep_cut(std::uint32_t input, const Cut& cut);
  bool try_random_threshold(std::uint32_t input, Random& random);
  [[nodiscard]] double squared_class_excess(double left_weight) const;
  /// Whether a split with this left side beats the best; `gain_` is then its gain.
  bool improves(double squared_excess, double left_weight);

  const arma::mat& x_;
  const RankedInputs& inputs_;
  std::size_t min_leaf_;
  NodeRows node_;
  Split best_;
  double gain_ = -1;
  /// The ranks on each side of the best split, if it cuts their order. Its threshold waits until it is final.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> gap_;

  // By rank, and all zero between inputs.
  std::vector<Bin> bins_;
  Rows bin_rows_;  ///< Only if `min_leaf_` is over 1.
  std::vector<double> bin_classes_;
  RankSet marks_;

  Rows order_buffer_;
  std::span<std::uint32_t> order_;  ///< The ranks that occur.
  std::vector<double> left_classes_;
  std::vector<double> values_;
  std::vector<Member> right_members_;
};

}  // namespace moviola::trees

#include "numeric/ridge/moment_tree.hpp"

#include <algorithm>

namespace moviola {

MomentTree::MomentTree(const FoldLayout& layout, arma::uword width,
                       std::function<arma::mat(const Rows&)> values)
    : rows_(layout.rows), values_(std::move(values)), cuts_{0} {
  std::vector<bool> is_edge(rows_.size() + 1);
  for (const FoldLayout::Parts& fold : layout.folds) {
    for (const Stretch part : fold.train) is_edge[part.begin] = is_edge[part.end] = true;
  }
  // A leaf holds width^2 numbers, so it must stand for enough rows.
  const arma::uword fewest_rows = std::max<arma::uword>(2 * width, 16);
  for (std::uint32_t place = 1; place <= rows_.size(); ++place) {
    if (is_edge[place] && place - cuts_.back() >= fewest_rows) cuts_.push_back(place);
  }
  const std::size_t leaves = cuts_.size() - 1;
  nodes_.resize(2 * leaves);
  for (std::size_t leaf = 0; leaf < leaves; ++leaf)
    add_rows(nodes_[leaves + leaf], {cuts_[leaf], cuts_[leaf + 1]});
  for (std::size_t node = leaves; node-- > 1;) (nodes_[node] = nodes_[2 * node]) += nodes_[2 * node + 1];
}

void MomentTree::add_rows(Moments& moments, Stretch stretch) const {
  for (std::uint32_t begin = stretch.begin; begin < stretch.end; begin += kMomentBlockRows) {
    const Stretch block{begin, std::min<std::uint32_t>(begin + kMomentBlockRows, stretch.end)};
    moments += Moments::of(values_(block.of(rows_)));
  }
}

void MomentTree::add_stretch(Moments& moments, Stretch stretch) const {
  const std::size_t first = std::ranges::lower_bound(cuts_, stretch.begin) - cuts_.begin();
  const std::size_t end = std::ranges::upper_bound(cuts_, stretch.end) - cuts_.begin() - 1;
  if (first >= end) return add_rows(moments, stretch);
  add_rows(moments, {stretch.begin, cuts_[first]});
  add_rows(moments, {cuts_[end], stretch.end});
  const std::size_t leaves = cuts_.size() - 1;
  for (std::size_t left = leaves + first, right = leaves + end; left < right; left /= 2, right /= 2) {
    if (left % 2 == 1) moments += nodes_[left++];
    if (right % 2 == 1) moments += nodes_[--right];
  }
}

Moments MomentTree::of_training(const FoldLayout::Parts& fold) const {
  Moments moments;
  for (const Stretch part : fold.train) add_stretch(moments, part);
  return moments;
}

}  // namespace moviola

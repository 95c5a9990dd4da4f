#include "models/trees/split_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace moviola::trees {
namespace {

/// Below `high` even if the two are neighbouring doubles.
double halfway(double low, double high) {
  const double middle = low / 2 + high / 2;
  return middle < high ? middle : low;
}

}  // namespace

SplitSearch::SplitSearch(const Samples& samples, const RankedInputs& inputs, std::size_t min_leaf)
    : x_(samples.x),
      inputs_(inputs),
      min_leaf_(min_leaf),
      values_(samples.x.n_rows),
      right_members_(samples.x.n_rows) {
  std::size_t ranks = 0;
  for (const RankedInput& input : inputs) ranks = std::max(ranks, input.values.size());
  bins_.resize(ranks);
  bin_rows_.resize(ranks);
  if (samples.class_count > 2) bin_classes_.resize(ranks * samples.class_count);
  marks_ = RankSet(ranks);
  order_buffer_.resize(ranks + 1);
}

void SplitSearch::start(const NodeRows& node) {
  node_ = node;
  gain_ = -1;
  left_classes_.resize(node.shares.size());
}

void SplitSearch::fill_bins(const RankedInput& input) {
  const std::uint32_t* ranks = input.ranks.data();
  Bin* bins = bins_.data();
  if (const std::size_t classes = node_.shares.size(); classes > 0) {
    for (const Member& member : node_.members)
      bin_classes_[ranks[member.row] * classes + member.label] += member.weight;
  }
  if (min_leaf_ > 1) {
    for (const Member& member : node_.members) ++bin_rows_[ranks[member.row]];
  }
  const auto add = [&](const Member& member) {
    const std::uint32_t rank = ranks[member.row];
    bins[rank] = {bins[rank].weight + member.weight, bins[rank].excess + member.excess};
    return rank;
  };
  const std::size_t count = input.values.size();
  std::uint32_t* next = order_buffer_.data();
  if (count <= 3 * node_.members.size()) {  // Looking at every rank is then quicker than marking them.
    for (const Member& member : node_.members) add(member);
    for (std::uint32_t rank = 0; rank < count; ++rank) {
      *next = rank;
      next += bins[rank].weight > 0 ? 1 : 0;
    }
  } else {
    for (const Member& member : node_.members) marks_.insert(add(member));
    next = marks_.drain(count, next);
  }
  order_ = {order_buffer_.data(), next};
}

void SplitSearch::empty_bins() {
  const std::size_t classes = node_.shares.size();
  for (const std::uint32_t rank : order_) {
    bins_[rank] = {};
    if (min_leaf_ > 1) bin_rows_[rank] = 0;
    if (classes > 0) std::fill_n(&bin_classes_[rank * classes], classes, 0);
  }
}

/// For a number or two classes, the best division of the levels is a cut of their order by mean (Breiman et
/// al. 1984, theorem 4.5). With more classes, each class's share gives an order, and the one that varies
/// most between the levels is taken.
void SplitSearch::order_levels() {
  const std::size_t classes = node_.shares.size();
  std::size_t leading = 0;
  double widest = -1;
  for (std::size_t label = 0; label < classes; ++label) {
    double spread = 0;
    for (const std::uint32_t rank : order_) {
      const double excess = bin_classes_[rank * classes + label] - bins_[rank].weight * node_.shares[label];
      spread += excess * excess / bins_[rank].weight;
    }
    if (spread > widest) leading = label;
    widest = std::max(widest, spread);
  }
  std::ranges::sort(order_, {}, [&](std::uint32_t rank) {
    const double sum = classes > 0 ? bin_classes_[rank * classes + leading] : bins_[rank].excess;
    return std::pair(sum / bins_[rank].weight, rank);
  });
}

inline double SplitSearch::squared_class_excess(double left_weight) const {
  double sum = 0;
  for (std::size_t label = 0; label < left_classes_.size(); ++label) {
    const double excess = left_classes_[label] - left_weight * node_.shares[label];
    sum += excess * excess;
  }
  return sum;
}

inline bool SplitSearch::improves(double squared_excess, double left_weight) {
  const double balance = left_weight * (node_.weight - left_weight);
  if (squared_excess * node_.weight <= gain_ * balance || balance <= 0) return false;
  gain_ = squared_excess * node_.weight / balance;
  return true;
}

template <class AddBin>
SplitSearch::Cut SplitSearch::best_cut(std::size_t fewest, std::size_t most, AddBin squared_excess_with) {
  Cut best;
  double left_weight = 0;
  for (std::size_t bins = 1; bins <= most; ++bins) {
    const std::uint32_t rank = order_[bins - 1];
    left_weight += bins_[rank].weight;
    const double squared_excess = squared_excess_with(rank, left_weight);
    if (bins >= fewest && improves(squared_excess, left_weight)) best = {bins, left_weight};
  }
  return best;
}

void SplitSearch::try_cuts(std::uint32_t input, std::size_t fewest, std::size_t most) {
  if (min_leaf_ > 1) {
    std::size_t first = 0;
    std::size_t last = order_.size();
    for (std::size_t rows = 0; rows < min_leaf_;) rows += bin_rows_[order_[first++]];
    for (std::size_t rows = 0; rows < min_leaf_;) rows += bin_rows_[order_[--last]];
    fewest = std::max(fewest, first);
    most = std::min(most, last);
  }
  const std::size_t classes = node_.shares.size();
  std::ranges::fill(left_classes_, 0);
  const auto of_number = [this, excess = 0.0](std::uint32_t rank, double /*left_weight*/) mutable {
    excess += bins_[rank].excess;
    return excess * excess;
  };
  const auto of_classes = [&](std::uint32_t rank, double left_weight) {
    for (std::size_t label = 0; label < classes; ++label) {
      left_classes_[label] += bin_classes_[rank * classes + label];
    }
    return squared_class_excess(left_weight);
  };
  const Cut cut = classes == 0 ? best_cut(fewest, most, of_number) : best_cut(fewest, most, of_classes);
  if (cut.bins > 0) keep_cut(input, cut);
}

/// What the node has not seen, be it a level or a missing value, goes with most of its weight.
void SplitSearch::keep_cut(std::uint32_t input, const Cut& cut) {
  const std::vector<double>& values = inputs_[input].values;
  const bool left_is_heavier = 2 * cut.left_weight > node_.weight;
  best_.input = input;
  best_.levels.clear();
  gap_.reset();
  if (inputs_[input].is_category) {
    const auto listed = left_is_heavier ? order_.subspan(cut.bins) : order_.first(cut.bins);
    if (listed.size() == 1 && listed[0] == RankedInput::kMissing) {
      best_.threshold = std::numeric_limits<double>::max();
      best_.missing_left = false;
      return;
    }
    best_.missing_left = std::ranges::count(listed, RankedInput::kMissing) > 0;
    for (const std::uint32_t rank : listed) {
      if (rank != RankedInput::kMissing) best_.levels.push_back(static_cast<std::uint32_t>(values[rank]));
    }
    std::ranges::sort(best_.levels);
    return;
  }
  gap_ = {order_[cut.bins - 1], order_[cut.bins]};
  best_.missing_left =
      order_.front() == RankedInput::kMissing || (order_.back() != RankedInput::kMissing && left_is_heavier);
}

const Split& SplitSearch::best() {
  if (gap_) {
    const std::vector<double>& values = inputs_[best_.input].values;
    best_.threshold = gap_->first == RankedInput::kMissing
                          ? std::numeric_limits<double>::lowest()
                          : halfway(values[gap_->first], values[gap_->second]);
  }
  return best_;
}

/// Each side stays in row order, which is the order in memory.
std::size_t SplitSearch::divide(std::span<Member> members) {
  const auto by = [&](auto is_left) {
    std::size_t left = 0;
    std::size_t right = 0;
    for (const Member member : members) {
      const std::size_t step = is_left(member.row) ? 1 : 0;
      members[left] = right_members_[right] = member;
      left += step;
      right += 1 - step;
    }
    std::ranges::copy(std::span(right_members_).first(right), members.subspan(left).begin());
    return left;
  };
  if (gap_) {  // The ranks are in the cache, and the values are not. Less 1, a missing rank wraps to the top.
    const std::uint32_t* ranks = inputs_[best_.input].ranks.data();
    const std::uint32_t shift = best_.missing_left ? 0 : 1;
    const std::uint32_t last = gap_->first - shift;
    return by([=](std::uint32_t row) { return ranks[row] - shift <= last; });
  }
  const double* column = x_.colptr(best_.input);
  return by([&](std::uint32_t row) {
    return goes_left(column[row], best_.threshold, best_.levels, best_.missing_left);
  });
}

bool SplitSearch::try_every_split(std::uint32_t input) {
  fill_bins(inputs_[input]);
  const std::size_t count = order_.size();
  if (count > 1) {
    if (inputs_[input].is_category) order_levels();
    try_cuts(input, 1, count - 1);
    if (!inputs_[input].is_category && order_.front() == RankedInput::kMissing) {
      // The missing values were on the left; now the right.
      std::rotate(order_.begin(), order_.begin() + 1, order_.end());
      try_cuts(input, 1, count - 2);
    }
  }
  empty_bins();
  return count > 1;
}

bool SplitSearch::try_random_split(std::uint32_t input, Random& random) {
  if (!inputs_[input].is_category) return try_random_threshold(input, random);
  fill_bins(inputs_[input]);
  const std::size_t count = order_.size();
  if (count > 1) {
    order_levels();  // The cut is random; in a random order too, it would seldom say anything.
    const std::size_t bins = 1 + random.below(count - 1);
    try_cuts(input, bins, bins);
  }
  empty_bins();
  return count > 1;
}

bool SplitSearch::try_random_threshold(std::uint32_t input, Random& random) {
  const std::span<const Member> members = node_.members;
  const double* column = x_.colptr(input);
  double* values = values_.data();
  double low = arma::datum::inf;
  double high = -arma::datum::inf;
  for (std::size_t at = 0; at < members.size(); ++at) {
    const double value = values[at] = column[members[at].row];
    low = value < low ? value : low;  // A missing value changes neither.
    high = value > high ? value : high;
  }
  const bool has_gaps =
      inputs_[input].has_missing &&
      std::any_of(values, values + members.size(), [](double value) { return std::isnan(value); });
  if (low > high || (low == high && !has_gaps)) return false;
  const double share = random.uniform();
  const double drawn = (1 - share) * low + share * high;
  const double threshold = drawn >= low && drawn < high ? drawn : low;
  const bool gaps_left = has_gaps && low < high && random.below(2) == 0;
  if (gaps_left)
    std::replace_if(
        values, values + members.size(), [](double value) { return std::isnan(value); }, low);

  Bin left;
  std::size_t left_rows = 0;
  const bool by_class = !node_.shares.empty();
  std::ranges::fill(left_classes_, 0);
  for (std::size_t at = 0; at < members.size(); ++at) {
    // A mask, since a branch would be a coin toss.
    const std::uint64_t mask = -static_cast<std::uint64_t>(values[at] <= threshold);
    const auto if_left = [mask](double value) {
      return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & mask);
    };
    left_rows -= mask;
    left.weight += if_left(members[at].weight);
    left.excess += if_left(members[at].excess);
    if (by_class) left_classes_[members[at].label] += if_left(members[at].weight);
  }
  if (std::min(left_rows, members.size() - left_rows) >= min_leaf_ &&
      improves(by_class ? squared_class_excess(left.weight) : left.excess * left.excess, left.weight)) {
    gap_.reset();
    best_ = {.input = input,
             .threshold = threshold,
             .missing_left = has_gaps ? gaps_left : 2 * left.weight > node_.weight};
  }
  return true;
}

}  // namespace moviola::trees

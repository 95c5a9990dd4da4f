#include "models/kernel/neighbours/kd_tree.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

namespace moviola {
namespace {

constexpr std::size_t kRowsLookedAt = 31;

/// The input that varies most among some of the rows.
std::size_t widest_input(const double* points, std::size_t inputs, std::span<const std::int64_t> rows) {
  std::size_t widest = 0;
  double greatest = 0;
  for (std::size_t input = 0; input < inputs; ++input) {
    double sum = 0;
    double squares = 0;
    for (std::size_t at = 0; at < kRowsLookedAt; ++at) {
      const double gap =
          points[rows[at * rows.size() / kRowsLookedAt] * inputs + input] - points[rows[0] * inputs + input];
      sum += gap;
      squares += gap * gap;
    }
    if (const double spread = squares - sum * sum / kRowsLookedAt; spread > greatest) {
      greatest = spread;
      widest = input;
    }
  }
  return widest;
}

}  // namespace

KdTree::KdTree(const double* points, std::size_t count, std::size_t width)
    : inputs(width), rows(count + kSpare), columns(rows.size() * width) {
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<std::int64_t> spare(count);
  grow(points, 0, static_cast<std::uint32_t>(count), spare);
}

std::uint32_t KdTree::divide(const double* points, Branch& branch, std::vector<std::int64_t>& spare) {
  const std::span<std::int64_t> own(&rows[branch.first], branch.count);
  branch.input = widest_input(points, inputs, own);
  const double* values = points + branch.input;
  const std::size_t step = inputs;
  std::size_t left = 0;
  // The median of a few rows nearly always cuts well. If it does not, that of all is taken.
  for (const std::size_t looked_at : {kRowsLookedAt, own.size()}) {
    std::vector<std::pair<double, std::int64_t>> some(looked_at);
    for (std::size_t at = 0; at < looked_at; ++at) {
      const std::int64_t row = own[at * own.size() / looked_at];
      some[at] = {values[row * step], row};
    }
    const auto median = some.begin() + static_cast<std::ptrdiff_t>(looked_at / 2);
    std::ranges::nth_element(some, median);
    const auto [cut, cut_row] = *median;
    branch.cut = cut;
    left = 0;
    std::size_t right = 0;
    for (const std::int64_t row : own) {  // Without a branch, which would be mispredicted half the time.
      const double value = values[row * step];
      const std::size_t goes_left =
          std::size_t{value < cut} | (std::size_t{value <= cut} & std::size_t{row <= cut_row});
      own[left] = spare[right] = row;
      left += goes_left;
      right += 1 - goes_left;
    }
    std::copy_n(spare.begin(), right, own.subspan(left).begin());
    if (8 * std::min(left, right) >= own.size()) break;
  }
  return static_cast<std::uint32_t>(left);
}

void KdTree::grow(const double* points, std::uint32_t first, std::uint32_t count,
                  std::vector<std::int64_t>& spare) {
  const std::size_t place = branches.size();
  branches.emplace_back();
  boxes.resize(2 * inputs * branches.size());
  Branch branch{first, count};
  if (count <= kLeafRows) {
    branch.earliest_row = static_cast<std::uint32_t>(std::ranges::min(std::span(&rows[first], count)));
    for (std::size_t input = 0; input < inputs; ++input) {
      double low = std::numeric_limits<double>::infinity();
      double high = -low;
      for (std::size_t at = first; at < first + count; ++at) {
        const double value = columns[input * rows.size() + at] = points[rows[at] * inputs + input];
        low = std::min(low, value);
        high = std::max(high, value);
      }
      boxes[2 * (place * inputs + input)] = low;
      boxes[2 * (place * inputs + input) + 1] = high;
    }
  } else {
    const std::uint32_t left = divide(points, branch, spare);
    grow(points, first, left, spare);
    branch.right = static_cast<std::uint32_t>(branches.size());
    grow(points, first + left, count - left, spare);
    branch.earliest_row = std::min(branches[place + 1].earliest_row, branches[branch.right].earliest_row);
    const auto box = [&](std::size_t of) { return &boxes[2 * inputs * of]; };
    for (std::size_t at = 0; at < 2 * inputs; at += 2) {
      box(place)[at] = std::min(box(place + 1)[at], box(branch.right)[at]);
      box(place)[at + 1] = std::max(box(place + 1)[at + 1], box(branch.right)[at + 1]);
    }
  }
  branches[place] = branch;
}

std::size_t KdTree::leaf_of(const double* point) const {
  std::size_t place = 0;
  while (branches[place].right != 0) {
    const Branch& branch = branches[place];
    place = point[branch.input] <= branch.cut ? place + 1 : branch.right;
  }
  return place;
}

}  // namespace moviola

#include "models/kernel/neighbours/search_simd.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "numeric/fixed_width_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernel/neighbours/search_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using OneDouble = hn::CappedTag<double, 1>;

/// Every squared distance is summed by this, input after input, so that it has the same bits however it was
/// found, and a box's is never above that of a row in it.
template <class Vector>
HWY_INLINE Vector add_squared_gap(Vector sum, Vector a, Vector b) {
  const Vector gap = hn::Sub(a, b);
  return hn::MulAdd(gap, gap, sum);
}

/// For each mask, the lanes that it has.
template <class Lane, std::size_t Lanes>
constexpr auto chosen_lanes() {
  std::array<std::array<Lane, Lanes>, std::size_t{1} << Lanes> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (std::size_t lane = 0, count = 0; lane < Lanes; ++lane) {
      if ((mask >> lane & 1U) != 0) table[mask][count++] = static_cast<Lane>(lane);
    }
  }
  return table;
}

/// Rows whose keys were within reach, in no order. Keeping them sorted would cost far more than thinning them
/// out now and then.
template <class Key>
struct Shortlist {
  using Tag = hn::CappedTag<Key, 64 / sizeof(Key)>;
  using RowTag = hn::RebindToSigned<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());

  explicit Shortlist(std::size_t room) : keys(room + 2 * kLanes), rows(keys.size()) {}

  /// Writes the chosen lanes from place `end` on, and gives the place after them.
  HWY_INLINE std::size_t put(std::size_t end, hn::Mask<Tag> chosen, hn::Vec<Tag> new_keys,
                             hn::Vec<RowTag> new_rows) {
    if constexpr (kLanes > 8) {
      new_keys = hn::Compress(new_keys, chosen);
      new_rows = hn::Compress(new_rows, hn::RebindMask(RowTag(), chosen));
    } else {
      // For these, Compress in Highway 1.0 copies a table like this one to the stack at every call.
      alignas(64) static constexpr auto kChosenLanes = chosen_lanes<hn::TFromD<RowTag>, kLanes>();
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(Tag(), chosen, bits);
      new_keys = hn::TableLookupLanes(new_keys, hn::SetTableIndices(Tag(), kChosenLanes[bits[0]].data()));
      new_rows = hn::TableLookupLanes(new_rows, hn::SetTableIndices(RowTag(), kChosenLanes[bits[0]].data()));
    }
    hn::StoreU(new_keys, Tag(), keys.data() + end);
    hn::StoreU(new_rows, RowTag(), rows.data() + end);
    return end + hn::CountTrue(Tag(), chosen);
  }

  /// Fills the last vector with keys that no comparison holds for.
  HWY_INLINE void pad() { hn::StoreU(hn::NaN(Tag()), Tag(), keys.data() + size); }

  /// A key that at least `wanted` rows are within and, if halving finds one, few more.
  Key bound(std::size_t wanted) {
    constexpr int kMostHalvings = 16;
    const Tag tag;
    auto lows = hn::Set(tag, keys[0]);
    auto highs = lows;
    hn::StoreU(lows, tag, keys.data() + size);
    for (std::size_t at = 0; at < size; at += kLanes) {
      lows = hn::Min(lows, hn::LoadU(tag, keys.data() + at));
      highs = hn::Max(highs, hn::LoadU(tag, keys.data() + at));
    }
    pad();
    Key low = hn::GetLane(hn::MinOfLanes(tag, lows));
    Key high = hn::GetLane(hn::MaxOfLanes(tag, highs));
    for (int halving = 0; halving < kMostHalvings; ++halving) {
      const Key middle = (low + high) / 2;
      std::size_t within = 0;
      for (std::size_t at = 0; at < size; at += kLanes) {
        within += hn::CountTrue(tag, hn::Le(hn::LoadU(tag, keys.data() + at), hn::Set(tag, middle)));
      }
      if (within - wanted <= wanted / 4) return middle;
      low = within < wanted ? middle : low;
      high = within < wanted ? high : middle;
    }
    return high;
  }

  void shorten_reach(Key shorter) {
    reach = std::min(reach, shorter);
    pad();
    const auto limit = hn::Set(Tag(), reach);
    std::size_t end = 0;
    for (std::size_t at = 0, count = size; at < count; at += kLanes) {
      const auto some = hn::LoadU(Tag(), keys.data() + at);
      end = put(end, hn::Le(some, limit), some, hn::LoadU(RowTag(), rows.data() + at));
    }
    size = end;
  }

  std::vector<Key> keys;
  std::vector<hn::TFromD<RowTag>> rows;
  std::size_t size = 0;
  Key reach = std::numeric_limits<Key>::max();
};

/// The nearest rows so far, by their exact squared distances.
class Nearest : public Shortlist<double> {
 public:
  /// At most `batch` rows come between two calls of `thin`.
  Nearest(std::size_t wanted, std::size_t batch)
      : Shortlist(2 * wanted + batch), wanted_(wanted), sorted_(keys.size()) {
    restart();
  }

  /// Whether a row so far away, with this number or a later one, could be among them.
  [[nodiscard]] bool may_take(double distance, std::int64_t row) const {
    return distance < reach || (distance == reach && row < last_row_);
  }

  void thin() {
    if (size <= wanted_ + wanted_ / 2) return;
    const double before = reach;
    shorten_reach(bound(wanted_));
    if (reach < before) last_row_ = kAnyRow;
    if (size <= wanted_ + wanted_ / 2) return;
    sort();  // Many are equally far.
    size = wanted_;
    for (std::size_t at = 0; at < size; ++at) std::tie(keys[at], rows[at]) = sorted_[at];
    std::tie(reach, last_row_) = sorted_[size - 1];
  }

  /// Writes one query's answer, and is then ready for another.
  void answer(const NeighbourQuest& quest, std::size_t query) {
    sort();
    for (std::size_t rank = 0; rank < wanted_; ++rank) {
      quest.squared_distances[query * wanted_ + rank] = sorted_[rank].first;
      quest.rows[query * wanted_ + rank] = static_cast<std::uint32_t>(sorted_[rank].second);
    }
    restart();
  }

 private:
  static constexpr std::int64_t kAnyRow = std::numeric_limits<std::int64_t>::max();

  void restart() {
    size = 0;
    reach = std::numeric_limits<double>::infinity();
    last_row_ = kAnyRow;
  }

  /// Puts each row after as many as `beats` it. False if two came to one place.
  template <class Beats>
  HWY_INLINE bool place_by_counting(const Beats& beats) {
    const std::size_t count = size;
    std::size_t total = 0;
    for (std::size_t own = 0; own < count; ++own) {
      const auto key = hn::Set(Tag(), keys[own]);
      std::size_t rank = 0;
      for (std::size_t at = 0; at < count; at += kLanes) {
        rank += hn::CountTrue(Tag(), beats(hn::LoadU(Tag(), keys.data() + at), key, at, own));
      }
      sorted_[rank] = {keys[own], rows[own]};
      total += rank;
    }
    return 2 * total == count * (count - 1);
  }

  // Counting has no branch to mispredict, which makes it the quicker for a short list.
  void sort() {
    if (size > 32 * kLanes) {
      for (std::size_t at = 0; at < size; ++at) sorted_[at] = {keys[at], rows[at]};
      std::sort(sorted_.data(), sorted_.data() + size);
      return;
    }
    pad();
    using Keys = hn::Vec<Tag>;
    if (place_by_counting([](Keys others, Keys key, std::size_t, std::size_t)
                              HWY_ATTR { return hn::Lt(others, key); }))
      return;
    place_by_counting([this](Keys others, Keys key, std::size_t at, std::size_t own) HWY_ATTR {
      const auto earlier = hn::Lt(hn::LoadU(RowTag(), rows.data() + at), hn::Set(RowTag(), rows[own]));
      return hn::Or(hn::Lt(others, key), hn::And(hn::Eq(others, key), hn::RebindMask(Tag(), earlier)));
    });
  }

  std::size_t wanted_;
  std::int64_t last_row_ = kAnyRow;  // Of those at the very reach, no later row can be among them.
  std::vector<std::pair<double, std::int64_t>> sorted_;
};

HWY_INLINE void scan_leaf(const KdTree& tree, const KdTree::Branch& leaf, const double* query,
                          Nearest& nearest) {
  const Nearest::Tag tag;
  const auto reach = hn::Set(tag, nearest.reach);
  const std::size_t stride = tree.rows.size();
  const std::size_t inputs = tree.inputs;
  const double* columns = tree.columns.data() + leaf.first;
  const std::int64_t* rows = tree.rows.data() + leaf.first;
  std::size_t end = nearest.size;
  for (std::size_t at = 0, count = leaf.count; at < count; at += Nearest::kLanes) {
    auto sums = hn::Zero(tag);
    for (std::size_t input = 0; input < inputs; ++input) {
      sums = add_squared_gap(sums, hn::LoadU(tag, columns + input * stride + at), hn::Set(tag, query[input]));
    }
    end = nearest.put(end, hn::And(hn::Le(sums, reach), hn::FirstN(tag, count - at)), sums,
                      hn::LoadU(Nearest::RowTag(), rows + at));
  }
  nearest.size = end;
  nearest.thin();
}

HWY_INLINE double distance_to_box(const KdTree& tree, std::size_t place, const double* query) {
  const OneDouble tag;
  const double* box = &tree.boxes[2 * tree.inputs * place];
  auto sum = hn::Zero(tag);
  for (std::size_t input = 0; input < tree.inputs; ++input) {
    const auto value = hn::Set(tag, query[input]);
    const auto inside =
        hn::Min(hn::Max(value, hn::Set(tag, box[2 * input])), hn::Set(tag, box[2 * input + 1]));
    sum = add_squared_gap(sum, inside, value);
  }
  return hn::GetLane(sum);
}

void search_tree(const KdTree& tree, const NeighbourQuest& quest) {
  Nearest nearest(quest.neighbours, KdTree::kLeafRows);
  std::vector<std::size_t> waiting;
  for (std::size_t at = 0; at < quest.query_count; ++at) {
    const double* query = quest.queries + at * tree.inputs;
    for (waiting.push_back(0); !waiting.empty();) {
      std::size_t place = waiting.back();
      waiting.pop_back();
      if (!nearest.may_take(distance_to_box(tree, place, query), tree.branches[place].earliest_row)) continue;
      const std::size_t top = place;
      while (tree.branches[place].right != 0) {
        const KdTree::Branch& branch = tree.branches[place];
        const bool on_left = query[branch.input] <= branch.cut;
        waiting.push_back(on_left ? branch.right : place + 1);
        place = on_left ? place + 1 : branch.right;
      }
      const KdTree::Branch& leaf = tree.branches[place];
      if (place == top || nearest.may_take(distance_to_box(tree, place, query), leaf.earliest_row)) {
        scan_leaf(tree, leaf, query, nearest);
      }
    }
    nearest.answer(quest, at);
  }
}

using Scores = Shortlist<float>;
constexpr std::size_t kQueriesTogether = 6;

/// Writes a panel's scores for each of kQueriesTogether queries, whose numbers alternate in `queries`.
HWY_INLINE void score_panel(const float* panel, std::size_t inputs, const float* queries, float* scores) {
  constexpr std::size_t kVectors = Scores::kLanes == 16 ? 4 : 2;  // As many sums as the registers hold.
  const Scores::Tag tag;
  for (std::size_t row = 0; row < RoughRows::kPanel; row += kVectors * Scores::kLanes) {
    hn::Vec<Scores::Tag> sums[kQueriesTogether][kVectors];
    for (auto& own : sums) {
      for (std::size_t at = 0; at < kVectors; ++at)
        own[at] = hn::Load(tag, panel + row + at * Scores::kLanes);
    }
    for (std::size_t input = 0; input < inputs; ++input) {
      const float* values = panel + (input + 1) * RoughRows::kPanel + row;
      for (std::size_t query = 0; query < kQueriesTogether; ++query) {
        const auto factor = hn::Set(tag, queries[input * kQueriesTogether + query]);
        for (std::size_t at = 0; at < kVectors; ++at) {
          sums[query][at] = hn::MulAdd(hn::Load(tag, values + at * Scores::kLanes), factor, sums[query][at]);
        }
      }
    }
    for (std::size_t query = 0; query < kQueriesTogether; ++query) {
      for (std::size_t at = 0; at < kVectors; ++at) {
        hn::Store(sums[query][at], tag, scores + query * RoughRows::kPanel + row + at * Scores::kLanes);
      }
    }
  }
}

/// One query's way through all rows.
class Screening {
 public:
  Screening(const RoughRows& rough, const double* points, const double* query, double squares,
            std::size_t wanted)
      : rough_(rough),
        points_(points),
        query_(query),
        squares_(squares),
        wanted_(wanted),
        likely_(kCrowd * wanted + RoughRows::kPanel),
        nearest_(wanted, kMeasuredTogether) {}

  HWY_INLINE void admit(const float* scores, std::size_t first_row) {
    const Scores::Tag tag;
    const auto reach = hn::Set(tag, likely_.reach);
    auto least = hn::Load(tag, scores);
    for (std::size_t at = Scores::kLanes; at < RoughRows::kPanel; at += Scores::kLanes) {
      least = hn::Min(least, hn::Load(tag, scores + at));
    }
    if (hn::AllFalse(tag, hn::Le(least, reach))) return;
    const auto lanes = hn::Iota(Scores::RowTag(), 0);
    std::size_t end = likely_.size;
    for (std::size_t at = 0; at < RoughRows::kPanel; at += Scores::kLanes) {
      const auto some = hn::Load(tag, scores + at);
      const auto first = hn::Set(Scores::RowTag(), static_cast<std::int32_t>(first_row + at));
      end = likely_.put(end, hn::Le(some, reach), some, hn::Add(first, lanes));
    }
    likely_.size = end;
    if (end < kCrowd * wanted_) return;
    thin();
    if (likely_.size >= 2 * wanted_) measure();  // Their scores cannot tell them apart.
  }

  void answer(const NeighbourQuest& quest, std::size_t query) {
    if (likely_.size > wanted_) thin();
    measure();
    nearest_.answer(quest, query);
  }

 private:
  static constexpr std::size_t kCrowd = 3;
  static constexpr std::size_t kMeasuredTogether = 8;

  void thin() { likely_.shorten_reach(rough_.reach(likely_.bound(wanted_), squares_)); }

  void measure() {
    const OneDouble tag;
    for (std::size_t first = 0; first < likely_.size; first += kMeasuredTogether) {
      const double* points[kMeasuredTogether];
      hn::Vec<OneDouble> sums[kMeasuredTogether];
      for (std::size_t at = 0; at < kMeasuredTogether; ++at) {
        points[at] = points_ + likely_.rows[std::min(first + at, likely_.size - 1)] * rough_.inputs;
        sums[at] = hn::Zero(tag);
      }
      for (std::size_t input = 0; input < rough_.inputs; ++input) {
        for (std::size_t at = 0; at < kMeasuredTogether; ++at) {
          sums[at] = add_squared_gap(sums[at], hn::Set(tag, points[at][input]), hn::Set(tag, query_[input]));
        }
      }
      for (std::size_t at = 0; at < kMeasuredTogether; ++at) {
        const double distance = nearest_.keys[nearest_.size] = hn::GetLane(sums[at]);
        const std::int64_t row = nearest_.rows[nearest_.size] = likely_.rows[first + at];
        nearest_.size += first + at < likely_.size && nearest_.may_take(distance, row) ? 1 : 0;
      }
      nearest_.thin();
    }
    likely_.size = 0;
  }

  const RoughRows& rough_;
  const double* points_;
  const double* query_;
  double squares_;
  std::size_t wanted_;
  Scores likely_;
  Nearest nearest_;
};

void search_all_rows(const RoughRows& rough, const double* points, const NeighbourQuest& quest) {
  const std::size_t inputs = rough.inputs;
  std::vector<float> queries((quest.query_count + kQueriesTogether) * (inputs + 1));
  std::vector<Screening> screenings;
  screenings.reserve(quest.query_count);
  for (std::size_t at = 0; at < quest.query_count; ++at) {
    const double* query = quest.queries + at * inputs;
    const std::size_t lane = at % kQueriesTogether;
    const double squares = rough.prepare(query, &queries[(at - lane) * inputs + lane], kQueriesTogether);
    screenings.emplace_back(rough, points, query, squares, quest.neighbours);
  }
  alignas(64) float scores[kQueriesTogether * RoughRows::kPanel];
  for (std::size_t row = 0; row * (inputs + 1) < rough.panels.size(); row += RoughRows::kPanel) {
    for (std::size_t first = 0; first < quest.query_count; first += kQueriesTogether) {
      score_panel(&rough.panels[row * (inputs + 1)], inputs, &queries[first * inputs], scores);
      for (std::size_t at = first; at < std::min(first + kQueriesTogether, quest.query_count); ++at) {
        screenings[at].admit(scores + (at - first) * RoughRows::kPanel, row);
      }
    }
  }
  for (std::size_t at = 0; at < quest.query_count; ++at) screenings[at].answer(quest, at);
}

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(search_tree);
HWY_EXPORT(search_all_rows);

void search_tree(const KdTree& tree, const NeighbourQuest& quest) {
  HWY_DYNAMIC_DISPATCH(search_tree)(tree, quest);
}

void search_all_rows(const RoughRows& rough, const double* points, const NeighbourQuest& quest) {
  HWY_DYNAMIC_DISPATCH(search_all_rows)(rough, points, quest);
}

}  // namespace moviola
#endif

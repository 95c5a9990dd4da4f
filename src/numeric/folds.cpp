#include "numeric/folds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>
#include <unordered_map>

#include "core/error.hpp"
#include "numeric/fold_layout.hpp"

namespace moviola {
namespace {

constexpr int kNeverTested = -1;

/// Rows that stay together.
struct Unit {
  std::uint32_t id = 0;
  std::uint32_t size = 0;
  double stratum_sum = 0;
};

struct Deck {
  std::vector<Unit> units;  ///< In dealing order.
  Rows unit_of_row;
};

Deck deck_of(Rows unit_of_row) {
  Deck deck{.unit_of_row = std::move(unit_of_row)};
  if (!deck.unit_of_row.empty()) deck.units.reserve(std::ranges::max(deck.unit_of_row) + std::size_t{1});
  for (const auto id : deck.unit_of_row) {
    while (deck.units.size() <= id) deck.units.push_back({static_cast<std::uint32_t>(deck.units.size())});
    ++deck.units[id].size;
  }
  return deck;
}

/// Strata lie side by side.
Deck dealing_deck(const RowIdentity& identity, std::size_t rows, Random& random) {
  Deck deck = deck_of(units_of(identity, rows));
  for (std::size_t row = 0; row < identity.stratum.size(); ++row) {
    deck.units[deck.unit_of_row[row]].stratum_sum += identity.stratum[row];
  }
  if (identity.shuffle) random.shuffle(std::span(deck.units));
  if (!identity.stratum.empty()) {
    std::ranges::stable_sort(deck.units, {}, [](const Unit& unit) { return unit.stratum_sum / unit.size; });
  }
  return deck;
}

/// A unit for each date, the earliest first.
Deck deck_of_dates(const std::vector<double>& time) {
  Rows order(time.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(time))
    std::ranges::sort(order, {}, [&](std::uint32_t row) { return time[row]; });
  Rows ranks(time.size());
  for (std::size_t at = 1; at < order.size(); ++at)
    ranks[order[at]] = ranks[order[at - 1]] + (time[order[at]] > time[order[at - 1]] ? 1 : 0);
  return deck_of(std::move(ranks));
}

void require_units(const Deck& deck, std::size_t needed, std::string_view kind) {
  if (deck.units.size() >= needed) return;
  throw FitError(fmt::format("it needs at least {} {}, and there {} {}", needed, kind,
                             deck.units.size() == 1 ? "is" : "are", deck.units.size()));
}

std::string_view unit_name(const RowIdentity& identity) { return identity.group.empty() ? "rows" : "groups"; }

/// The rows are laid out fold by fold, after those that are never tested.
Partition partition_by(const Deck& deck, const std::vector<int>& fold_of_unit, std::size_t folds) {
  const auto count = static_cast<std::uint32_t>(deck.unit_of_row.size());
  const auto part_of = [&](std::uint32_t row) { return fold_of_unit[deck.unit_of_row[row]] - kNeverTested; };
  Rows next(folds + 1);
  for (std::uint32_t row = 0; row < count; ++row) ++next[part_of(row)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  FoldLayout layout{.rows = Rows(count), .places = Rows(count)};
  for (std::uint32_t row = 0; row < count; ++row)
    layout.rows[layout.places[row] = next[part_of(row)]++] = row;
  if (std::ranges::is_sorted(layout.places)) layout.places.clear();
  layout.tested = layout.rows;
  layout.folds.reserve(folds);
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const Stretch test{next[fold], next[fold + 1]};
    layout.folds.push_back({{{{0, test.begin}, {test.end, count}}}, test});
  }
  return partition_of(std::move(layout));
}

/// The first folds take the odd rows.
std::vector<int> deal_in_blocks(const Deck& deck, std::size_t folds) {
  const std::size_t count = deck.units.size();
  std::vector<int> fold_of_unit(count);
  auto unit = deck.units.begin();
  for (std::size_t fold = 0; fold < folds; ++fold) {
    for (std::size_t left = count / folds + (fold < count % folds ? 1 : 0); left > 0; --left) {
      fold_of_unit[(unit++)->id] = static_cast<int>(fold);
    }
  }
  return fold_of_unit;
}

std::vector<int> deal_to_lightest(const Deck& deck, std::size_t folds) {
  using Load = std::pair<std::size_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::size_t fold = 0; fold < folds; ++fold) loads.emplace(0, fold);
  std::vector<int> fold_of_unit(deck.units.size());
  for (const Unit& unit : deck.units) {
    const auto [size, fold] = loads.top();
    loads.pop();
    fold_of_unit[unit.id] = fold;
    loads.emplace(size + unit.size, fold);
  }
  return fold_of_unit;
}

/// A group may hold several classes. Each goes to the fold that has the least of them so far.
std::vector<int> deal_groups_by_class(const Deck& deck, const RowIdentity& identity, std::size_t folds,
                                      Random& random) {
  std::vector<std::map<std::size_t, double>> classes_of_unit(deck.units.size());
  std::vector<double> totals(identity.stratum_classes);
  for (std::size_t row = 0; row < deck.unit_of_row.size(); ++row) {
    const auto label = static_cast<std::size_t>(identity.stratum[row]);
    ++classes_of_unit[deck.unit_of_row[row]][label];
    ++totals[label];
  }
  // Large groups go first, so that small ones can even things out. The jitter lets repeats differ.
  std::vector<std::pair<double, Unit>> order;
  order.reserve(deck.units.size());
  for (const Unit& unit : deck.units) {
    order.emplace_back(unit.size * (identity.shuffle ? random.uniform(1, 1.5) : 1), unit);
  }
  std::ranges::stable_sort(order, std::greater(), &std::pair<double, Unit>::first);

  std::vector<std::vector<double>> counts(folds, std::vector<double>(totals.size()));
  std::vector<std::size_t> sizes(folds);
  std::vector<int> fold_of_unit(deck.units.size());
  for (const auto& entry : order) {
    const auto& classes = classes_of_unit[entry.second.id];
    const auto crowding = [&](std::size_t fold) {
      double sum = 0;
      for (const auto& [label, rows] : classes) sum += counts[fold][label] * rows / totals[label];
      return std::pair(sum, sizes[fold]);
    };
    std::size_t best = 0;
    for (std::size_t fold = 1; fold < folds; ++fold) best = crowding(fold) < crowding(best) ? fold : best;
    for (const auto& [label, rows] : classes) counts[best][label] += rows;
    sizes[best] += entry.second.size;
    fold_of_unit[entry.second.id] = static_cast<int>(best);
  }
  return fold_of_unit;
}

/// Tests the dates from each of `starts` up to the next on all the dates before them.
Partition forward_partition(Deck dates, const std::vector<std::size_t>& starts, std::vector<bool> testable) {
  auto fold = [dates = std::move(dates.unit_of_row), testable = std::move(testable)](std::size_t begin,
                                                                                     std::size_t end) {
    Fold parts;
    for (std::uint32_t row = 0; row < dates.size(); ++row) {
      if (dates[row] < begin) parts.train.push_back(row);
      if (dates[row] >= begin && dates[row] < end && (testable.empty() || testable[row]))
        parts.test.push_back(row);
    }
    return parts;
  };
  Partition partition;
  std::vector<std::pair<std::size_t, std::size_t>> blocks;
  for (std::size_t block = 0; block + 1 < starts.size(); ++block) {
    const Fold parts = fold(starts[block], starts[block + 1]);
    if (parts.test.empty()) continue;
    blocks.emplace_back(starts[block], starts[block + 1]);
    partition.train_sizes.push_back(parts.train.size());
    partition.test_sizes.push_back(parts.test.size());
  }
  if (blocks.empty()) throw FitError("it finds no rows to test");
  partition.fold = [fold = std::move(fold), blocks](std::size_t index) {
    return fold(blocks[index].first, blocks[index].second);
  };
  return partition;
}

/// Where the last dates start that hold `held` rows between them. One date is always left before them.
std::size_t start_of_last(const Deck& dates, std::size_t held) {
  std::size_t start = dates.units.size() - 1;
  for (std::size_t taken = dates.units[start].size; taken < held && start > 1;)
    taken += dates.units[--start].size;
  return start;
}

template <class List>
List select_from(const List& list, const Rows& positions) {
  List chosen;
  if (list.empty()) return chosen;
  chosen.reserve(positions.size());
  for (const auto position : positions) chosen.push_back(list[position]);
  return chosen;
}

}  // namespace

RowIdentity RowIdentity::select(const Rows& positions) const {
  return {source.empty() ? positions : select_from(source, positions),
          select_from(group, positions),
          select_from(time, positions),
          select_from(stratum, positions),
          stratum_classes,
          select_from(testable, positions),
          shuffle};
}

Rows units_of(const RowIdentity& identity, std::size_t rows) {
  const Rows& keys = identity.group.empty() ? identity.source : identity.group;
  Rows units(rows);
  if (std::ranges::adjacent_find(keys, std::greater_equal()) == keys.end()) {
    std::iota(units.begin(), units.end(), 0);
    return units;
  }
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;
  for (std::size_t row = 0; row < rows; ++row)
    units[row] = numbers.try_emplace(keys[row], numbers.size()).first->second;
  return units;
}

Partition k_folds(const RowIdentity& identity, std::size_t rows, std::size_t folds, Random random) {
  Deck deck = dealing_deck(identity, rows, random);
  require_units(deck, folds, unit_name(identity));
  const bool stratified = !identity.stratum.empty();
  const bool grouped = deck.units.size() < rows;
  if (stratified && grouped && identity.stratum_classes > 0) {
    return partition_by(deck, deal_groups_by_class(deck, identity, folds, random), folds);
  }
  if (stratified && identity.shuffle && identity.stratum_classes == 0) {
    // A numeric target has no ties for the shuffle to act on, so each hand of neighbours is shuffled.
    for (std::size_t at = 0; at < deck.units.size(); at += folds) {
      random.shuffle(std::span(deck.units).subspan(at, std::min(folds, deck.units.size() - at)));
    }
  }
  const bool evens_out = stratified || grouped || !identity.group.empty();
  return partition_by(deck, evens_out ? deal_to_lightest(deck, folds) : deal_in_blocks(deck, folds), folds);
}

Partition unit_folds(const RowIdentity& identity, std::size_t rows) {
  const Deck deck = deck_of(units_of(identity, rows));
  require_units(deck, 2, unit_name(identity));
  return partition_by(deck, deal_in_blocks(deck, deck.units.size()), deck.units.size());
}

Partition holdout(const RowIdentity& identity, std::size_t rows,
                  const std::function<std::size_t(std::size_t units)>& tested, Random random) {
  if (!identity.time.empty()) {
    Deck dates = deck_of_dates(identity.time);
    require_units(dates, 2, dates.units.size() < rows ? "dates" : "rows");
    const std::vector<std::size_t> starts{start_of_last(dates, tested(rows)), dates.units.size()};
    return forward_partition(std::move(dates), starts, identity.testable);
  }
  const Deck deck = dealing_deck(identity, rows, random);
  require_units(deck, 2, unit_name(identity));
  const std::size_t count = deck.units.size();
  const std::size_t picks = std::clamp<std::size_t>(tested(count), 1, count - 1);
  // Evenly spaced picks take each stratum's share.
  const std::size_t offset = identity.shuffle ? random.below(count) : count - 1;
  std::vector<int> fold_of_unit(count, kNeverTested);
  for (std::size_t pick = 0; pick < picks; ++pick) {
    const std::size_t at = identity.stratum.empty() ? count - 1 - pick : (pick * count + offset) / picks;
    fold_of_unit[deck.units[at].id] = 0;
  }
  return partition_by(deck, fold_of_unit, 1);
}

Partition inner_folds(const RowIdentity& identity, std::size_t rows, std::size_t folds, Random random) {
  if (identity.time.empty()) return k_folds(identity, rows, folds, random);
  Deck dates = deck_of_dates(identity.time);
  require_units(dates, 2, "dates");
  std::vector<std::size_t> starts;
  for (std::size_t block = 1; block <= folds + 1; ++block) {
    starts.push_back((block * dates.units.size() + folds) / (folds + 1));
  }
  return forward_partition(std::move(dates), starts, identity.testable);
}

std::vector<Fold> validation_folds(const RowIdentity& identity, std::size_t rows, std::size_t held,
                                   std::size_t most, Random random) {
  if (Deck dates = deck_of_dates(identity.time); dates.units.size() > 1) {
    const std::vector<std::size_t> starts{start_of_last(dates, held), dates.units.size()};
    return {forward_partition(std::move(dates), starts, {}).fold(0)};
  }
  Deck deck = deck_of(units_of(identity, rows));
  if (deck.units.size() == 1) deck = deck_of(units_of({.source = identity.source}, rows));
  require_units(deck, 2, "distinct rows");
  random.shuffle(std::span(deck.units));
  std::vector<int> fold_of_unit(deck.units.size(), kNeverTested);
  std::size_t folds = 0;
  std::size_t left = rows;
  for (auto unit = deck.units.begin(); folds < most && left >= std::max<std::size_t>(held, 1); ++folds) {
    std::size_t taken = 0;
    do {
      fold_of_unit[unit->id] = static_cast<int>(folds);
      taken += (unit++)->size;
    } while (taken < held && taken + unit->size < rows);
    left -= taken;
  }
  const Partition partition = partition_by(deck, fold_of_unit, folds);
  std::vector<Fold> parts;
  parts.reserve(folds);
  for (std::size_t index = 0; index < folds; ++index) parts.push_back(partition.fold(index));
  return parts;
}

}  // namespace moviola

#include "evaluation/inference/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace moviola {
namespace {

constexpr std::uint8_t kNoBlock = 0xff;

double sum_of_sizes(const std::vector<std::uint32_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 0.0);
}

template <class T>
std::vector<T> by_table_row(const std::vector<T>& values, const Rows& used, std::size_t table_rows) {
  std::vector<T> spread(values.empty() ? 0 : table_rows);
  for (std::size_t at = 0; at < values.size(); ++at) spread[used[at]] = values[at];
  return spread;
}

bool tests_its_training_rows(const Fold& fold) {
  std::vector<bool> trains(std::ranges::max(fold.train) + std::size_t{1});
  for (const auto row : fold.train) trains[row] = true;
  return std::ranges::any_of(fold.test,
                             [&](std::uint32_t row) { return row < trains.size() && trains[row]; });
}

/// Each fold of the first repeat gets blocks of its own, so that the blocks also show the luck of its fit.
void deal_at_random(Blocks& blocks, const Rows& units, const Rows& used, const Partition& first,
                    Random random) {
  std::vector<std::uint8_t> of_unit(units.size(), kNoBlock);
  std::size_t dealt = 0;
  const auto deal = [&](Rows rows, std::size_t from, std::size_t count) {
    random.shuffle(std::span(rows));
    for (const auto row : rows) {
      std::uint8_t& block = of_unit[units[row]];
      if (block == kNoBlock) block = from + dealt++ % count;
    }
  };
  const bool nested = first.test_sizes.size() <= kMostBlocks;
  const std::size_t folds = nested ? first.test_sizes.size() : kMostBlocks;
  const std::size_t each = kMostBlocks / folds;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    if (nested) deal(first.test(fold), fold * each, each);
    blocks.fold.insert(blocks.fold.end(), each, fold);
  }
  const std::size_t first_tested = dealt;
  deal(used, 0, blocks.count());
  blocks.units = nested ? first_tested : dealt;
  for (const auto row : used) blocks.of_row[row] = of_unit[units[row]];
  blocks.units_per_row = static_cast<double>(dealt) / used.size();
}

/// Longer blocks are more nearly independent and fewer blocks tell less, so both grow with the dates.
void cut_in_time(Blocks& blocks, const std::vector<double>& time, const Partition& first) {
  constexpr double kFewestBlocks = 5;
  const auto date = [&](std::uint32_t row) { return time.empty() ? row : time[row]; };
  // Test periods may overlap, and a row then belongs to the first.
  std::vector<Rows> periods;
  std::vector<bool> seen(blocks.of_row.size());
  std::vector<double> dates;
  for (std::size_t fold = 0; fold < first.test_sizes.size(); ++fold) {
    Rows rows = first.test(fold);
    std::erase_if(rows, [&](std::uint32_t row) { return seen[row]; });
    for (const auto row : rows) {
      seen[row] = true;
      dates.push_back(date(row));
    }
    if (!rows.empty()) periods.push_back(std::move(rows));
  }
  if (!std::ranges::is_sorted(dates)) std::ranges::sort(dates);
  dates.erase(std::unique(dates.begin(), dates.end()), dates.end());
  blocks.units = dates.size();
  // Rows mostly come in the order of their dates, so the search starts where the last one ended.
  std::size_t last = 0;
  const auto rank = [&](std::uint32_t row) {
    if (last + 1 < dates.size() && dates[last + 1] == date(row)) ++last;
    if (dates[last] != date(row)) last = std::ranges::lower_bound(dates, date(row)) - dates.begin();
    return last;
  };
  const auto wanted =
      static_cast<std::size_t>(std::clamp<double>(std::sqrt(dates.size()), kFewestBlocks, kMostBlocks));
  const std::size_t folds = std::min(periods.size(), wanted);
  const std::size_t each = wanted / folds;
  for (std::size_t fold = 0; fold < folds; ++fold) blocks.fold.insert(blocks.fold.end(), each, fold);
  for (std::size_t period = 0; period < periods.size(); ++period) {
    const auto [earliest, latest] = std::ranges::minmax(periods[period], {}, date);
    const std::size_t start = rank(earliest);
    const std::size_t length = rank(latest) - start + 1;
    for (const auto row : periods[period])
      blocks.of_row[row] = period * folds / periods.size() * each + (rank(row) - start) * each / length;
  }
}

}  // namespace

Blocks deal_blocks(const RowIdentity& identity, std::size_t table_rows, const Rows& used,
                   const SplitPlan& split, Random random) {
  const Partition& first = split.first;
  if (tests_its_training_rows(first.fold(0))) return {};
  const double tests = sum_of_sizes(first.test_sizes);
  Blocks blocks{.of_row = std::vector<std::uint8_t>(table_rows),
                .in_time_order = split.in_time_order,
                .redealt = split.varies && first.test_sizes.size() > 1,
                .train_to_test = sum_of_sizes(first.train_sizes) / tests};
  if (split.in_time_order) {
    cut_in_time(blocks, by_table_row(identity.time, used, table_rows), first);
  } else {
    deal_at_random(blocks, by_table_row(units_of(identity, used.size()), used, table_rows), used, first,
                   random);
  }

  constexpr double kTestsOfARow = 5;
  const double whole_to_tested = split.varies ? std::max(1.0, used.size() / tests) : 1;
  blocks.repeats = std::min<double>(split.repeats, std::ceil(kTestsOfARow * whole_to_tested));
  const double draws = split.varies ? blocks.repeats : 1;
  const double tested_share = 1 / (1 + (whole_to_tested - 1) / draws);
  blocks.test_sets = tested_share * whole_to_tested;
  // Forecasts are not made from later rows, and a fixed test set trains nothing.
  if (!split.in_time_order && (split.varies || first.test_sizes.size() > 1)) blocks.reuse = tested_share;
  return blocks;
}

}  // namespace moviola

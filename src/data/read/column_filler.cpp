#include "data/read/column_filler.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "data/csv/decimals_simd.hpp"

namespace moviola {
namespace {

void prefetch_spellings(const RawColumn& column, std::size_t position, const SplitText& split,
                        std::span<const SplitText::Row> rows) {
  constexpr std::size_t kFewSpellings = 500;  // These stay in the cache.
  if (column.spellings.texts.size() <= kFewSpellings) return;
  std::array<std::string_view, Decimals::kMost> texts;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (const auto field = split.field(rows[at], position)) texts[at] = field->text;
  }
  column.spellings.prefetch(std::span(texts).first(rows.size()));
}

/// Those of the rows that hold plain decimals are parsed together. It changes nothing but the time.
void fill_column(RawColumn& column, std::size_t position, const SplitText& split,
                 std::span<const SplitText::Row> rows, std::size_t first_number) {
  using enum DecimalMark;
  const bool commas =
      !column.has_shown(point) && (column.has_shown(comma) || column.has_shown(comma_or_group));
  const char sign = commas ? ',' : '.';
  const DecimalMark mark = commas ? comma : point;
  const bool wordy = column.stated_kind == ColumnKind::text || 4 * column.number_count < column.values.size();
  Decimals found;
  wordy ? prefetch_spellings(column, position, split, rows)
        : scan_decimals(split, rows, position, sign, found);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::uint64_t in_no_doubt = found.plain & (column.has_shown(mark) ? found.plain : ~found.marked);
    if (const std::size_t run = std::countr_one(in_no_doubt >> at); run > 0) {
      column.add_numbers(first_number + at, std::span(found.values).subspan(at, run), mark,
                         std::popcount(found.marked >> at << (64 - run)));
      at += run;
      if (at == rows.size()) return;
    }
    const auto field = split.field(rows[at], position);
    if (!field) continue;
    if ((found.plain >> at & 1U) != 0) {
      column.add_number(first_number + at, {found.values[at], mark_of(field->text, sign)}, field->text);
    } else {
      column.add(first_number + at, *field);
    }
  }
}

}  // namespace

void ColumnFiller::add(const SplitTextPtr& split, const SplitText::Row& row, std::size_t number) {
  if (batch_.split != split) {
    flush();
    batch_ = {split, number, {}};
    batch_.rows.reserve(split->rows.size());
  }
  batch_.rows.resize(number - batch_.first_number);
  batch_.rows.push_back(row);
  widest_ = std::max<std::size_t>(widest_, row.width);
}

void ColumnFiller::flush() {
  if (!batch_.split) return;
  const auto batch = std::make_shared<const Batch>(std::exchange(batch_, {}));
  // More groups than threads, so that a thread with quick columns finds other work.
  const std::size_t groups = std::min(columns_.size(), 2 * lanes_.threads() - 1);
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t first = columns_.size() * group / groups;
    const std::size_t end = std::min(columns_.size() * (group + 1) / groups, widest_);
    lanes_.post(kDigestLane + 1 + group, [&columns = columns_, batch, first, end] {
      for (std::size_t done = 0; done < batch->rows.size(); done += Decimals::kMost) {
        const auto rows =
            std::span(batch->rows).subspan(done, std::min(Decimals::kMost, batch->rows.size() - done));
        for (std::size_t at = first; at < end; ++at) {
          if (!columns[at].skipped)
            fill_column(columns[at], at, *batch->split, rows, batch->first_number + done);
        }
      }
    });
  }
}

void ColumnFiller::finish() {
  flush();
  lanes_.wait();
}

std::vector<MemoryBlock> ColumnFiller::reserve(std::size_t rows) {
  lanes_.wait();
  std::vector<MemoryBlock> blocks;
  blocks.reserve(widest_);
  for (RawColumn& column : std::span(columns_).first(widest_)) {
    if (!column.skipped) blocks.push_back(reserved(column.values, rows));
  }
  return blocks;
}

}  // namespace moviola

#include "data/read/row_copier.hpp"

#include <algorithm>

#include "data/csv/plain_numbers_simd.hpp"
#include "data/values/raw_column.hpp"

namespace moviola {

RowCopier::RowCopier(std::vector<bool> shown)
    : shown_(std::move(shown)), hides_some_(std::find(shown_.begin(), shown_.end(), false) != shown_.end()) {}

void RowCopier::add(std::span<const WrittenField> fields, std::size_t width) {
  std::size_t written = 0;
  for (const WrittenField& field : fields) {
    add_empty(written, field.column);
    const auto shown = shown_digits(field);
    csv.text(shown ? *shown : field.text);
    written = field.column + 1;
  }
  end_row(written, width);
}

void RowCopier::add(const SplitText& split, const SplitText::Row& row, std::size_t width) {
  for (std::size_t column = 0; column < row.width;) {
    if (const std::size_t copied =
            split.separator == ',' && !hides_some_ ? add_plain(split, row, column) : 0) {
      column += copied;
      continue;
    }
    if (const auto field = split.field(row, column)) {
      csv.text(field->text);
    } else {
      add_empty(column, column + 1);
    }
    ++column;
  }
  end_row(row.width, width);
}

void RowCopier::end_row(std::size_t written, std::size_t width) {
  if (ends.empty()) first_width_ = width;
  add_empty(written, std::max(width, shown_.size()));
  csv.end_row("");
  ends.push_back(csv.buffer.size());
}

void RowCopier::add_empty(std::size_t from, std::size_t to) {
  for (std::size_t column = from; column < to; ++column) {
    if (column >= shown_.size() || shown_[column]) csv.text("");
  }
}

/// Plain numbers are copied with the commas between them, many times faster than one by one.
std::size_t RowCopier::add_plain(const SplitText& split, const SplitText::Row& row, std::size_t column) {
  const std::size_t start = split.cuts[row.first + column] + 1;
  const std::size_t stop = start + plain_numbers_length(&split.text[start]);
  const auto field_ends = std::span(split.cuts).subspan(row.first + column + 1, row.width - column);
  const std::size_t count = stop >= field_ends.back()
                                ? field_ends.size()
                                : std::ranges::upper_bound(field_ends, stop) - field_ends.begin();
  if (count > 0) csv.written(std::string_view(split.text).substr(start, field_ends[count - 1] - start));
  return count;
}

bool RowCopier::fits(const std::vector<bool>& shown) const {
  return ends.empty() || shown == (shown_.empty() ? std::vector(first_width_, true) : shown_);
}

}  // namespace moviola

#include "data/read/row_copier.hpp"

#include <algorithm>

#include "data/csv/plain_numbers_simd.hpp"
#include "data/values/raw_column.hpp"

namespace moviola {
namespace {

const char* end_of_field(const WrittenField& field) { return field.text.data() + field.text.size(); }

/// Whether anything more than one separator lies between two fields in memory.
bool lie_apart(const WrittenField& left, const WrittenField& right) {
  return end_of_field(left) + 1 != right.text.data() || left.column + 1 != right.column || left.quoted ||
         right.quoted;
}

}  // namespace

void RowCopier::add(std::span<const WrittenField> fields, std::size_t width, char separator) {
  if (ends.empty()) first_width_ = width;
  std::size_t written = 0;
  while (!fields.empty()) {
    add_empty(written, fields.front().column);
    std::size_t count = 1;
    while (separator == ',' && count < fields.size() && !lie_apart(fields[count - 1], fields[count])) ++count;
    if (count > 1) {
      add_neighbours(fields.first(count));
    } else if (const auto shown = shown_digits(fields.front())) {
      csv.text(*shown);
    } else {
      csv.text(fields.front().text);
    }
    written = fields[count - 1].column + 1;
    fields = fields.subspan(count);
  }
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
void RowCopier::add_neighbours(std::span<const WrittenField> fields) {
  const char* const start = fields.front().text.data();
  padded_.assign(",").append(start, end_of_field(fields.back()) - start).append(kPlainNumbersPadding, '\0');
  for (auto next = fields.begin(); next != fields.end();) {
    const char* const from = next->text.data();
    const char* const stop = from + plain_numbers_length(&padded_[1 + (from - start)]);
    const auto other = stop == end_of_field(fields.back())
                           ? fields.end()
                           : std::find_if(next, fields.end() - 1,
                                          [&](const auto& field) { return end_of_field(field) > stop; });
    if (other != next) csv.written({from, end_of_field(*(other - 1))});
    if (other == fields.end()) return;
    csv.text(other->text);
    next = other + 1;
  }
}

bool RowCopier::fits(const std::vector<bool>& shown) const {
  return ends.empty() || shown == (shown_.empty() ? std::vector(first_width_, true) : shown_);
}

}  // namespace moviola

#include "data/raw_column.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/text.hpp"

namespace moviola {

void RawColumn::add(std::size_t row, const WrittenCell& cell) {
  if (values.size() != row) values.resize(row, kMissing);
  const bool as_text = stated_kind == ColumnKind::text;
  if (const auto stored = cell.stored_number ? parse_number(cell.text) : std::nullopt) {
    // A spreadsheet shows 15 digits, and the rest are noise.
    values.push_back(as_text ? intern(fmt::format("{:.15g}", *stored)) : *stored);
    number_count += as_text ? 0 : 1;
  } else if (const auto number = as_text ? std::nullopt : scan_number(cell.text)) {
    values.push_back(number->value);
    ++number_count;
    count_mark(row, number->mark, cell.text);
  } else {
    values.push_back(intern(cell.text));
  }
}

void RawColumn::count_mark(std::size_t row, DecimalMark mark, std::string_view text) {
  Tally& counted = tallies_[static_cast<std::size_t>(mark)];
  if (counted.count++ == 0) {
    counted.first_row = row;
    counted.first_text = text;
  }
  if ((mark == DecimalMark::point_or_group && tally(DecimalMark::point).count == 0) ||
      (mark == DecimalMark::comma_or_group && tally(DecimalMark::comma).count == 0)) {
    counted.doubtful_rows.push_back(static_cast<std::uint32_t>(row));
  }
}

double RawColumn::intern(std::string_view text) {
  auto found = codes_.find(text);
  if (found == codes_.end()) {
    spellings.emplace_back(text);
    found =
        codes_.emplace(spellings.back(), spellings.size()).first;  // From 1, since kMissing's payload is 0.
  }
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(kMissing) | found->second);
}

std::optional<std::size_t> RawColumn::spelling_of(double value) {
  const auto code = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
  if (!std::isnan(value) || code == 0) return std::nullopt;
  return code - 1;
}

}  // namespace moviola

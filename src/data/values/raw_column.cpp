#include "data/values/raw_column.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/text.hpp"

namespace moviola {

std::optional<std::string> shown_digits(const WrittenField& field) {
  const auto stored =
      field.stored_number && !is_whole_number(field.text) ? parse_number(field.text) : std::nullopt;
  return stored ? std::optional(fmt::format("{:.15g}", *stored)) : std::nullopt;
}

void RawColumn::add_any(std::size_t row, const WrittenField& field) {
  if (values.size() != row) values.resize(row, kMissing);
  if (stated_kind == ColumnKind::text) {
    const auto shown = shown_digits(field);
    values.push_back(intern(shown ? *shown : field.text));
  } else if (const auto stored =
                 field.stored_number && !loses_digits(field.text) ? parse_number(field.text) : std::nullopt) {
    add_number(row, {*stored}, field.text);
  } else if (const auto number = scan_number(field.text)) {
    add_number(row, *number, field.text);
  } else {
    values.push_back(intern(field.text));
  }
}

void RawColumn::count_mark(std::size_t row, DecimalMark mark, std::string_view text) {
  Tally& counted = tallies_[static_cast<std::size_t>(mark)];
  if (counted.count++ == 0) {
    counted.first_row = row;
    counted.first_text = text;
  }
  if (mark == DecimalMark::point_or_group || mark == DecimalMark::comma_or_group) {
    counted.doubtful_rows.push_back(static_cast<std::uint32_t>(row));
  }
}

double RawColumn::intern(std::string_view text) {
  const std::uint64_t payload = spellings.position(text) + 1;  // That of kMissing is 0.
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(kMissing) | payload);
}

std::optional<std::size_t> RawColumn::spelling_of(double value) {
  const auto code = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
  if (!std::isnan(value) || code == 0) return std::nullopt;
  return code - 1;
}

}  // namespace moviola

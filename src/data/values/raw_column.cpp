#include "data/values/raw_column.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/text.hpp"

namespace moviola {
namespace {

/// A number with a decimal point or none, too small to lose digits.
bool scan_pointed(std::string_view text, double& value) {
  const auto parsed = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return parsed.ptr == text.data() + text.size() && parsed.ec == std::errc() && std::abs(value) < 1e15;
}

/// A spelling's position plus one, and otherwise 0. It has no branch, nor have the loops that call it, since
/// the processor cannot predict where the gaps among numbers are.
std::uint32_t spelling_code(double value) {
  return std::bit_cast<std::uint64_t>(value) & -static_cast<std::uint32_t>(std::isnan(value));
}

}  // namespace

std::optional<std::string> shown_digits(const WrittenField& field) {
  const auto stored =
      field.stored_number && !is_whole_number(field.text) ? parse_number(field.text) : std::nullopt;
  return stored ? std::optional(fmt::format("{:.15g}", *stored)) : std::nullopt;
}

void RawColumn::add(std::size_t row, const WrittenField& field) {
  if (stated_kind == ColumnKind::text) {
    const auto shown = shown_digits(field);
    add_spelling(row, spellings.position(shown ? *shown : field.text));
  } else if (const auto stored =
                 field.stored_number && !loses_digits(field.text) ? parse_number(field.text) : std::nullopt) {
    add_number(row, {*stored}, field.text);
    shown_as_percent = shown_as_percent || field.shown_as_percent;
  } else if (double value = 0; has_shown(DecimalMark::point) && scan_pointed(field.text, value)) {
    add_number(row, {value, DecimalMark::point}, field.text);  // The mark need not be sought.
  } else if (const auto known = spellings.find(field.text)) {
    add_spelling(row, *known);
  } else if (const auto number = scan_number(field.text)) {
    add_number(row, *number, field.text);
  } else {
    add_spelling(row, spellings.position(field.text));
  }
}

void RawColumn::add_number(std::size_t row, WrittenNumber number, std::string_view text) {
  using enum DecimalMark;
  add_value(row, number.value);
  ++number_count;
  if (has_shown(point) && (number.mark == point || number.mark == point_or_group)) {
    ++tallies_[static_cast<std::size_t>(point)].count;
  } else if (has_shown(comma) && (number.mark == comma || number.mark == comma_or_group)) {
    ++tallies_[static_cast<std::size_t>(comma)].count;
  } else if (number.mark != none) {
    count_mark(row, number.mark, text);
  }
}

void RawColumn::add_numbers(std::size_t row, std::span<const double> numbers, DecimalMark mark,
                            std::size_t marked) {
  if (values.size() != row) values.resize(row, kMissing);
  values.insert(values.end(), numbers.begin(), numbers.end());
  number_count += numbers.size();
  tallies_[static_cast<std::size_t>(mark)].count += marked;
  // As in add(), whole numbers side with a point that has been shown.
  if (has_shown(DecimalMark::point))
    tallies_[static_cast<std::size_t>(DecimalMark::point)].count += numbers.size() - marked;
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

void RawColumn::add_value(std::size_t row, double value) {
  while (values.size() < row) values.push_back(kMissing);
  values.push_back(value);
}

void RawColumn::add_spelling(std::size_t row, std::uint32_t position) {
  if (position == first_rows.size()) first_rows.push_back(row);
  const std::uint64_t payload = position + 1;  // That of kMissing is 0.
  add_value(row, std::bit_cast<double>(std::bit_cast<std::uint64_t>(kMissing) | payload));
}

std::vector<std::uint32_t> RawColumn::spelling_counts() const {
  if (first_rows.empty()) return {};
  std::vector<std::uint32_t> counts(1 + first_rows.size());
  for (const double value : values) ++counts[spelling_code(value)];
  counts.erase(counts.begin());
  return counts;
}

std::optional<std::size_t> RawColumn::spelling_of(double value) {
  const std::uint32_t code = spelling_code(value);
  return code == 0 ? std::nullopt : std::optional<std::size_t>(code - 1);
}

void RawColumn::put_meanings(std::span<double> values, std::span<const double> meanings) {
  if (meanings.empty()) return;
  for (double& value : values) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const std::uint32_t code = spelling_code(value);
    const std::uint64_t spelt = -static_cast<std::uint64_t>(code != 0);
    const auto meaning = std::bit_cast<std::uint64_t>(meanings[(code - 1) & spelt]);
    value = std::bit_cast<double>((bits & ~spelt) | (meaning & spelt));
  }
}

}  // namespace moviola

#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/table.hpp"
#include "data/values/field_text.hpp"
#include "data/values/text_index.hpp"
#include "data/values/twin_levels.hpp"
#include "data/values/written_numbers.hpp"

namespace moviola {

/// A workbook's fraction in the 15 digits that a spreadsheet shows, the rest being noise. Nothing for any
/// other field.
std::optional<std::string> shown_digits(const WrittenField& field);

/// The fields of a column whose kind is not known yet, in eight bytes each. A plain number is kept as its
/// value. Any other field is a NaN whose payload points into `spellings`, so each spelling is later parsed
/// only once.
struct RawColumn {
  /// The numbers with one kind of decimal mark.
  struct Tally {
    std::size_t count = 0;
    std::size_t first_row = 0;
    std::string first_text;
    std::vector<std::uint32_t> doubtful_rows;  ///< Those that may turn out a thousand times larger.
  };

  std::string name;  ///< Empty if the header has none.
  std::optional<ColumnKind> stated_kind;
  Twins twins = Twins::error;
  bool skipped = false;
  std::vector<double> values;
  TextIndex spellings;
  std::size_t number_count = 0;

  /// Rows come in order; those left out are missing.
  [[gnu::always_inline]] void add(std::size_t row, const WrittenField& field) {
    if (values.size() != row || stated_kind == ColumnKind::text || field.stored_number)
      return add_any(row, field);
    WrittenNumber number;
    if (tally(DecimalMark::point).count > 0 && scan_pointed(field.text, number.value)) {
      number.mark = DecimalMark::point;  // The column has shown its mark, so it need not be sought.
    } else if (!scan_ungrouped_number(field.text, number)) {
      return add_any(row, field);
    }
    add_number(row, number, field.text);
  }

  [[gnu::noinline]] void count_mark(std::size_t row, DecimalMark mark, std::string_view text);

  [[nodiscard]] const Tally& tally(DecimalMark mark) const {
    return tallies_[static_cast<std::size_t>(mark)];
  }
  /// The position in `spellings` that a value stands for, if it stands for one.
  static std::optional<std::size_t> spelling_of(double value);

 private:
  /// A number with a decimal point or none, too small to lose digits.
  static bool scan_pointed(std::string_view text, double& value) {
    const auto parsed = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    return parsed.ptr == text.data() + text.size() && parsed.ec == std::errc() && std::abs(value) < 1e15;
  }
  [[gnu::always_inline]] void add_number(std::size_t row, WrittenNumber number, std::string_view text) {
    values.push_back(number.value);
    ++number_count;
    // Once a column has shown its mark, that mark is in no doubt.
    using enum DecimalMark;
    if (tally(point).count > 0 && (number.mark == point || number.mark == point_or_group)) {
      ++tallies_[static_cast<std::size_t>(point)].count;
    } else if (tally(comma).count > 0 && (number.mark == comma || number.mark == comma_or_group)) {
      ++tallies_[static_cast<std::size_t>(comma)].count;
    } else if (number.mark != none) {
      count_mark(row, number.mark, text);
    }
  }
  [[gnu::noinline]] void add_any(std::size_t row, const WrittenField& field);
  double intern(std::string_view text);

  std::array<Tally, 5> tallies_;
};

}  // namespace moviola

#pragma once

#include <string>
#include <vector>

#include "data/values/raw_column.hpp"
#include "data/values/written_dates.hpp"

namespace moviola {

/// What one distinct spelling in a column can mean, and where it is used.
struct Spelling {
  enum class Meaning { missing, weak_missing, number, run_time, with_unit, date, error, word };

  Meaning meaning = Meaning::word;
  WrittenNumber number;  ///< Seconds, for a run time.
  bool has_hours = false;
  WrittenDate date;
  std::string unit;
  std::size_t count = 0;
  std::size_t first_row = 0;

  /// A word such as Jan-19, which has a date if its column turns out to hold months.
  [[nodiscard]] bool is_short_month() const {
    return meaning == Meaning::word && date.year_first && !date.doubtful;
  }
};

/// A column's spellings, in the order of their first rows, and the kind that they add up to.
struct ColumnSurvey {
  std::vector<Spelling> spellings;
  ColumnKind kind = ColumnKind::number;
  bool one_unit = false;  ///< Every value has the same unit beside it.
};

Spelling read_spelling(std::string_view text, const ReadOptions& options);

/// Also counts the decimal marks of the spellings that are numbers.
ColumnSurvey survey_column(RawColumn& column, const ReadOptions& options);

}  // namespace moviola

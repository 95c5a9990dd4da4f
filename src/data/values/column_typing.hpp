#pragma once

#include <set>

#include "data/values/column_survey.hpp"

namespace moviola {

/// What the columns of one file share.
struct TypingContext {
  const ReadOptions& options;
  const RowOrigins& origins;
  char decimal = 0;                 ///< The mark that the file's unambiguous numbers agree on, if they do.
  char separator = 0;               ///< None in a workbook.
  std::set<DateOrder> date_orders;  ///< Those that columns turned out to have.
};

/// Turns the fields into values of the surveyed kind. The first field that does not fit becomes the fault. A
/// text column must have been collected as text, or hold no plain number.
Column finish_column(RawColumn& raw, const ColumnSurvey& survey, TypingContext& context);

}  // namespace moviola

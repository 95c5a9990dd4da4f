#pragma once

#include <deque>
#include <string>
#include <vector>

#include "data/values/field_text.hpp"

namespace moviola {

/// Splits delimited text (RFC 4180, with any line ends) into rows.
///
/// libcsv cannot stand in for this: its strict mode refuses a run time such as 3'45", its lax mode lets a
/// stray quote swallow the rows below it, and it counts no lines.
class CsvSplitter {
 public:
  /// A space stands for any run of spaces and tabs. The text starts on `line`.
  CsvSplitter(char separator, std::string file, std::size_t line = 1);

  /// Passes on the whole rows at the start of `text`, and returns their size. Unless the text is the `last`,
  /// the rest must be given again with what follows it.
  std::size_t split(std::string_view text, bool last, const RowHandler& take);
  /// The line on which the rest starts.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// The fields of the row being passed on, with the empty ones.
  [[nodiscard]] std::size_t width() const { return width_; }

 private:
  class FieldEnds;

  // These return where the row or the field ends, or null if more text is needed.
  const char* split_row(const char* at, const char* end, bool last, FieldEnds& ends);
  std::pair<const char*, std::string_view> split_quoted(const char* at, const char* end, bool last);

  char separator_;
  std::string file_;
  std::size_t line_;
  std::size_t quoted_lines_ = 0;  // Line ends inside the fields of this row.
  std::uint32_t width_ = 0;
  std::vector<std::uint64_t> marks_;
  std::vector<WrittenField> fields_;
  std::deque<std::string> unescaped_;
};

/// The separator that cuts the most rows at the start of a file.
char infer_separator(std::string_view sample);

}  // namespace moviola

#include <fmt/format.h>

#include "core/text.hpp"
#include "data/read/reading.hpp"

namespace moviola {
namespace {

/// A mark is given by its name or as itself.
char read_mark(Parameters& parameters, Parameters::Key key, std::string_view marks, Parameters::Help help) {
  const auto given = parameters.optional_name(key, help);
  if (!given) return 0;
  std::vector<std::string> names;
  for (const char mark : marks) {
    names.emplace_back(separator_name(mark));
    if (given->text == names.back() || given->text == std::string(1, mark)) return mark;
  }
  throw InputError(given->location, unknown_name(key, given->text, names));
}

DateOrder read_date_order(Parameters& parameters, DateOrder fallback) {
  using enum DateOrder;
  constexpr std::string_view kHelp =
      "How 01/02/24 is read. When inferred, a column that fits two orders is an error.";
  if (fallback == inferred) {
    return parameters.choice<DateOrder>("date_order",
                                        {{"inferred", inferred},
                                         {"day_first", day_first},
                                         {"month_first", month_first},
                                         {"year_first", year_first}},
                                        kHelp);
  }
  const DateOrder other = fallback == day_first ? month_first : day_first;
  return parameters.choice<DateOrder>("date_order",
                                      {{date_order_name(fallback), fallback},
                                       {date_order_name(other), other},
                                       {"year_first", year_first},
                                       {"inferred", inferred}},
                                      kHelp);
}

std::vector<std::pair<Name, ColumnKind>> read_column_types(Parameters& parameters) {
  const auto types = parameters.node("types",
                                     "`{column: number, date or text}`, by the names in the file, for "
                                     "columns whose type is not to be inferred.");
  std::vector<std::pair<Name, ColumnKind>> result;
  if (!types) return result;
  if (!types->is_map()) throw InputError(types->location(), "'types' must be a mapping, as in {class: text}");
  for (const auto& [column, word] : types->entries()) {
    const std::size_t before = result.size();
    for (const ColumnKind kind : {ColumnKind::number, ColumnKind::date, ColumnKind::text}) {
      if (word.text() == kind_name(kind)) result.emplace_back(column, kind);
    }
    if (result.size() == before) {
      throw InputError(word.location(), unknown_name("type", word.flow(), {"number", "date", "text"}));
    }
  }
  return result;
}

}  // namespace

std::string_view date_order_name(DateOrder order) {
  if (order == DateOrder::inferred) return "inferred";
  if (order == DateOrder::year_first) return "year_first";
  return order == DateOrder::day_first ? "day_first" : "month_first";
}

std::string_view separator_name(char separator) {
  switch (separator) {
    case ',':
      return "comma";
    case ';':
      return "semicolon";
    case '\t':
      return "tab";
    case '.':
      return "point";
    default:
      return "bar";
  }
}

ReadOptions read_reading_keys(Parameters& parameters, DateOrder date_order) {
  ReadOptions options;
  options.encoding =
      fold_name(parameters
                    .name("encoding", "utf-8",
                          "Of a text file, such as windows-1252, gb18030 or utf-16. It is never guessed.")
                    .text);
  options.sheet =
      parameters.optional_name("sheet", "Of a workbook. By default, the only one that holds a table.");
  options.separator =
      read_mark(parameters, "separator", ",;\t|", "comma, semicolon, tab or bar. Inferred by default.");
  options.decimal =
      read_mark(parameters, "decimal", ".,", "The decimal mark: point or comma. Inferred by default.");
  options.header_row = parameters.optional_integer(
      "header_row", Range::at_least(0),
      "The line of the columns' names, or 0 if there are none. Inferred by default.");
  const std::vector<int> lines = parameters.integers(
      "skip_rows", {}, {},
      "Lines to leave out, such as a row of units; -1 is the last row, such as one of totals.");
  if (parameters.has("skip_rows")) options.skip_rows = lines;
  options.long_rows = parameters.choice<LongRows>(
      "long_rows", {{"error", LongRows::error}, {"skip", LongRows::skip}, {"trim", LongRows::trim}},
      "What becomes of a row with a value past the header's last column.");
  options.date_order = read_date_order(parameters, date_order);
  for (const Name& value :
       parameters.names("missing_values", "More spellings of a missing value, such as DNF or -999.")) {
    options.missing_values.push_back(value.text);
  }
  options.usual_missing_values = parameters.flag("usual_missing_values", true,
                                                 "Whether NA, N/A, null, - and the like are missing values.");
  options.types = read_column_types(parameters);
  return options;
}

ReadOptions read_reading_keys(const Node& mapping, DateOrder date_order) {
  return Parameters::read(mapping, "reading",
                          [&](Parameters& keys) { return read_reading_keys(keys, date_order); });
}

}  // namespace moviola

#include "data/csv/csv_splitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "data/csv/field_ends_simd.hpp"
#include "data/fetch/files.hpp"
#include "data/table/table_limits.hpp"
#include "data/values/written_numbers.hpp"

namespace moviola {
namespace {

bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

struct SeparatorTrial {
  std::size_t rows = 0;  ///< Up to the first quote that does not fit.
  bool cuts_first_row = false;
  std::size_t rows_cut = 0;           ///< From the first with a value after a separator.
  std::size_t rows_of_one_width = 0;  ///< The most that have the same number of fields, above one.
  bool name_over_numbers = true;      ///< And nothing else.
};

SeparatorTrial try_separator(std::string_view sample, char separator) {
  SeparatorTrial trial;
  std::map<std::size_t, std::size_t> rows_by_width;
  bool separates = false;
  CsvSplitter splitter(separator, "");
  try {
    splitter.split(sample, true, [&](std::size_t /*line*/, std::span<const WrittenField> fields) {
      if (fields.empty()) return;
      const bool first = ++trial.rows == 1;
      if (first) trial.cuts_first_row = fields.size() > 1;
      separates = separates || fields.back().column > 0;
      if (separates && splitter.width() > 1) ++trial.rows_cut;
      if (splitter.width() > 1)
        trial.rows_of_one_width = std::max(trial.rows_of_one_width, ++rows_by_width[splitter.width()]);
      const std::string_view text = fields.front().text;
      if (!trial.name_over_numbers) return;
      const bool fits = first ? text.find_first_of(",\t") == std::string_view::npos
                              : text.empty() || scan_number(text).has_value();
      trial.name_over_numbers = fits && splitter.width() == 1;
    });
  } catch (const InputError&) {
    trial.name_over_numbers =
        false;  // The quotes do not fit this separator, so only the rows above them count.
  }
  return trial;
}

}  // namespace

/// Steps through the marks of mark_field_ends. A search from each field's start would end where the processor
/// cannot predict, which costs more than parsing the number.
class CsvSplitter::FieldEnds {
 public:
  FieldEnds(const char* text, const std::uint64_t* words) : text_(text), word_(words), bits_(*words) {}

  /// The first from `at` on, which must be past the one returned last.
  const char* next(const char* at) {
    for (;;) {
      for (; bits_ == 0; text_ += 64) bits_ = *++word_;
      const char* const found = text_ + std::countr_zero(bits_);
      bits_ &= bits_ - 1;
      if (found >= at) return found;
    }
  }

 private:
  const char* text_;
  const std::uint64_t* word_;
  std::uint64_t bits_;
};

CsvSplitter::CsvSplitter(char separator, std::string file, std::size_t line)
    : separator_(separator), file_(std::move(file)), line_(line) {}

std::size_t CsvSplitter::split(std::string_view text, bool last, const RowHandler& take) {
  const char* at = text.data();
  const char* const end = at + text.size();
  mark_field_ends(text, separator_, marks_);
  FieldEnds ends(at, marks_.data());
  while (at != end) {
    const char* const next = split_row(at, end, last, ends);
    if (next == nullptr) break;
    take(line_, fields_);
    line_ += 1 + quoted_lines_;
    at = next;
  }
  return at - text.data();
}

const char* CsvSplitter::split_row(const char* at, const char* end, bool last, FieldEnds& ends) {
  fields_.clear();
  unescaped_.clear();
  quoted_lines_ = 0;
  const char other_blank = separator_ == ' ' ? '\t' : ' ';
  for (width_ = 1;; ++width_, ++at) {
    while (at != end && (*at == ' ' || *at == other_blank)) ++at;
    std::string_view field;
    const bool quoted = at != end && *at == '"';
    if (quoted) {
      std::tie(at, field) = split_quoted(at + 1, end, last);
      if (at == nullptr) return nullptr;
    } else {
      const char* const start = at;
      at = ends.next(at);
      field = {start, at};
    }
    if (at == end && !last) return nullptr;
    field = trim_field(field);
    if (!field.empty() || (quoted && (separator_ == ' ' || (width_ == 1 && (at == end || ends_line(*at)))))) {
      if (width_ > kMaxTableColumns) require_table_size(1, width_, fmt::format("{}:{}", file_, line_));
      WrittenField& added = fields_.emplace_back();
      added.column = width_ - 1;
      added.quoted = quoted;
      added.text = field;
    }
    if (at == end) return end;
    if (ends_line(*at)) break;
  }
  if (*at == '\n') return at + 1;
  if (at + 1 == end) return last ? end : nullptr;
  return at[1] == '\n' ? at + 2 : at + 1;
}

std::pair<const char*, std::string_view> CsvSplitter::split_quoted(const char* at, const char* end,
                                                                   bool last) {
  const std::size_t opened = line_ + quoted_lines_;
  const char* close = std::find(at, end, '"');
  bool doubled = false;
  for (; end - close >= 2 && close[1] == '"'; close = std::find(close + 2, end, '"')) doubled = true;
  if (close == end) {
    if (!last) return {};
    throw InputError(fmt::format("{}:{}: a quote opens here and is never closed", file_, opened));
  }
  std::string_view field(at, close);
  quoted_lines_ += count_line_ends(field);
  if (doubled) {
    std::string& plain = unescaped_.emplace_back();
    for (; at != close; at += *at == '"' ? 2 : 1) plain += *at;
    field = plain;
  }
  at = close + 1;
  if (separator_ != ' ') at = std::find_if(at, end, [](char letter) { return letter != ' '; });
  if (at != end && !ends_line(*at) && *at != separator_ && (separator_ != ' ' || *at != '\t')) {
    throw InputError(
        fmt::format("{}:{}: text follows the closing quote of '{}'; write a quote inside a quoted value "
                    "twice, or set `separator`",
                    file_, opened, excerpt(field)));
  }
  return {at, field};
}

char infer_separator(std::string_view sample) {
  const auto trial = [&](char separator) {
    return sample.find(separator) == std::string_view::npos ? SeparatorTrial()
                                                            : try_separator(sample, separator);
  };
  const SeparatorTrial semicolon = try_separator(sample, ';');
  const SeparatorTrial comma = try_separator(sample, ',');
  // A name over rows such as 1,5 is one column with decimal commas.
  if (semicolon.name_over_numbers && comma.rows_of_one_width > 0) return ';';
  // Commas are held to more, and lose a tie, since they are the likeliest to be inside fields.
  const std::size_t tab = trial('\t').rows_cut;
  const std::size_t most = std::max({tab, semicolon.rows_cut, comma.rows_of_one_width});
  if (const SeparatorTrial bar = trial('|'); bar.cuts_first_row && bar.rows_of_one_width > most) return '|';
  // Spaces are inside so many fields that only quotes between them, as R writes, show them to be separators.
  if (most == 0) return trial(' ').rows_of_one_width > comma.rows ? ' ' : ',';
  return tab == most ? '\t' : semicolon.rows_cut == most ? ';' : ',';
}

}  // namespace moviola

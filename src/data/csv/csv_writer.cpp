#include "data/csv/csv_writer.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>

#include "core/text.hpp"

namespace moviola {
namespace {

bool looks_like_formula(std::string_view field) {
  const auto start = field.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || field.size() == 1) return false;
  return std::string_view("=+-@").find(field[start]) != std::string_view::npos && !parse_number(field) &&
         field.find_first_not_of("0123456789., ", start + 1) != std::string_view::npos;
}

}  // namespace

void CsvWriter::separate() {
  if (row_started_) buffer += ',';
  row_started_ = true;
}

CsvWriter& CsvWriter::text(std::string_view field) {
  separate();
  // Semicolons and tabs are quoted too, since spreadsheets in other locales split on them.
  const bool quoted = field.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (quoted) buffer += '"';
  if (looks_like_formula(field) || (field.size() > 1 && field.starts_with('='))) buffer += '\'';
  for (const char letter : field) {
    if (letter == '"') buffer += '"';
    buffer += letter;
  }
  if (quoted) buffer += '"';
  return *this;
}

CsvWriter& CsvWriter::number(double field) {
  separate();
  std::array<char, 32> digits{};
  if (!std::isnan(field))
    buffer.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), field + 0.0));
  return *this;
}

void CsvWriter::end_row() {
  buffer += '\n';
  row_started_ = false;
}

}  // namespace moviola

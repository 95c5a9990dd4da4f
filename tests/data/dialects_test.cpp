// Tables written in any dialect, by code that shares nothing with the reader, are read back exactly.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "data/csv/csv_writer.hpp"
#include "data/reading_support.hpp"
#include "data/values/written_numbers.hpp"
#include "support/xlsx.hpp"

namespace moviola::test {
namespace {

/// From 0 to count - 1, whatever RapidCheck's size.
int pick(int count) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count)); }

std::string pick_of(const Texts& choices) { return choices[pick(static_cast<int>(choices.size()))]; }

struct Dialect {
  std::string separator = pick_of({",", ";", "\t"});
  std::string line_end = pick_of({"\n", "\r\n", "\r"});
  std::string decimal = pick_of({".", ","});
  // Between commas, a lone 1.234 has a decimal point by convention, so points do not group digits there.
  std::string group = pick_of({"", "\u00A0", decimal == "." ? "," : separator == "," ? " " : "."});
  std::string date = pick_of({"%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y年%m月%d日"});
  std::string missing = pick_of({"", "NA", "-", "n/a"});
  std::string padding = pick_of({"", " "});
  std::string start = pick_of({"", "\xEF\xBB\xBF"}) + pick_of({"", "Results" + line_end + line_end});
  std::string trailing = pick_of({"", separator});
  bool quote_all = pick(2) == 1;
  bool primes = pick(2) == 1;

  [[nodiscard]] std::string quoted(const std::string& field) const {
    if (!quote_all && field.find(separator) == std::string::npos && !field.starts_with('"')) return field;
    std::string text = "\"";
    for (const char letter : field) text += letter == '"' ? "\"\"" : std::string(1, letter);
    return text + '"';
  }
};

/// A field as the dialect writes it, and as Column::text should give it back.
using FieldPair = std::pair<std::string, std::string>;

FieldPair pick_number(const Dialect& dialect, int decimals) {
  const int whole = pick(3) == 0 ? pick(2'000'000) : pick(2000);
  const std::string sign = pick(4) == 0 && whole > 0 ? "-" : "";
  const std::string fraction = fmt::format("{:03}", pick(1000)).substr(0, decimals);
  std::string digits = std::to_string(whole);
  for (auto at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, dialect.group);
  return {sign + digits + (decimals > 0 ? dialect.decimal + fraction : ""),
          fmt::to_string(std::stod(fmt::format("{}{}.{}", sign, whole, fraction)))};
}

FieldPair pick_date(const Dialect& dialect) {
  const std::time_t seconds = 86'400L * (pick(30'000) - 3000);
  std::tm day{};
  gmtime_r(&seconds, &day);
  const auto written = [&](const std::string& format) {
    std::string text(40, '\0');
    text.resize(std::strftime(text.data(), text.size(), format.c_str(), &day));
    return text;
  };
  return {written(dialect.date), written("%Y-%m-%d")};
}

FieldPair pick_field(const Dialect& dialect, int kind) {
  if (kind < 4) return pick_number(dialect, kind);
  if (kind == 4) return pick_date(dialect);
  if (kind == 5) {
    const int seconds = 60 + pick(1200);
    return {fmt::format("{}{}{:02}{}", seconds / 60, dialect.primes ? "'" : ":", seconds % 60,
                        dialect.primes ? "\"" : ""),
            std::to_string(seconds)};
  }
  const std::string word = pick_of({"Ana", "Peña, J.", "a;b", "\"Tito\" Gil", "O'Neil", "王伟"});
  return {word, word};
}

TEST(Dialects, ATableIsReadBackExactlyOrTheDoubtIsNamed) {
  int columns_read = 0;
  int doubts = 0;
  EXPECT_TRUE(rc::check([&] {
    for (int table = 0; table < 4; ++table) {
      const Dialect dialect;
      std::vector<int> kinds(2 + pick(5));
      std::ranges::generate(kinds, [] { return pick(7); });
      std::vector<Texts> expected(kinds.size());
      std::string bytes = dialect.start;
      const int rows = 1 + pick(12);
      for (int row = -1; row < rows; ++row) {
        Texts fields;
        for (std::size_t at = 0; at < kinds.size(); ++at) {
          FieldPair field =
              row < 0 ? FieldPair(fmt::format("Año {}", at), "") : pick_field(dialect, kinds[at]);
          if (row > 0 && at > 0 && pick(8) == 0) field = {dialect.missing, ""};
          if (row >= 0) expected[at].push_back(field.second);
          fields.push_back(dialect.padding + dialect.quoted(field.first));
        }
        bytes +=
            fmt::format("{}{}{}", fmt::join(fields, dialect.separator), dialect.trailing, dialect.line_end);
      }
      RC_LOG() << bytes << '\n';
      const Table inferred = table_from(bytes).table;
      const Table stated =
          table_from(bytes, fmt::format("{{decimal: '{}', date_order: {}}}", dialect.decimal,
                                        dialect.date.starts_with("%m") ? "month_first" : "day_first"))
              .table;
      for (std::size_t at = 0; at < kinds.size(); ++at) {
        const std::string name = fmt::format("año {}", at);
        RC_ASSERT(texts_of(stated, name) == expected[at]);
        const std::string& fault = inferred.columns().at(at).fault;
        if (fault.empty()) RC_ASSERT(texts_of(inferred, name) == expected[at]);
        RC_ASSERT(fault.empty() || fault.find("may have") != std::string::npos);
        ++(fault.empty() ? columns_read : doubts);
      }
    }
  }));
  EXPECT_LT(10 * doubts, columns_read);
}

TEST(Dialects, ANumberIsWhatTheCLibraryReads) {
  EXPECT_TRUE(rc::check([] {
    for (int trial = 0; trial < 50; ++trial) {
      std::string text = pick_of({"", "", "-"});
      for (int left = 1 + pick(10); left > 0; --left) text += "01234567899876543210..e/:"[pick(25)];
      char* end = nullptr;
      const double expected = std::strtod(text.c_str(), &end);
      const auto number = scan_number(text);
      if (*end == '\0' && text.find('e') == std::string::npos) RC_ASSERT(number.has_value());
      if (number && std::ranges::count(text, '.') < 2) RC_ASSERT(*end == '\0' && number->value == expected);
    }
  }));
}

TEST(Dialects, AnyDoubleSurvivesTheProjectsOwnCsvAndAWorkbook) {
  EXPECT_TRUE(rc::check([] {
    CsvWriter writer;
    writer.text("x").end_row();
    std::string rows = sheet_row({"x"});
    std::vector<double> values(1 + pick(20));
    for (double& value : values) {
      value = *rc::gen::arbitrary<double>() * std::pow(10.0, pick(60) - 45);
      writer.number(value).end_row();
      rows += sheet_row({fmt::format("{:.17g}", value)});
    }
    RC_ASSERT(table_from(writer.buffer).table.use({"x"}).values == values);
    RC_ASSERT(table_from(zip_archive(workbook_parts({{{"s", rows}}}))).table.use({"x"}).values == values);
  }));
}

}  // namespace
}  // namespace moviola::test

// The vector parser of decimals against the standard library's, with every instruction set.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <bit>
#include <cmath>

#include "core/random.hpp"
#include "core/text.hpp"
#include "data/csv/csv_splitter.hpp"
#include "data/csv/decimals_simd.hpp"
#include "data/reading_support.hpp"

namespace moviola::test {
namespace {

/// The number that the vector code finds in each field, if it finds one.
std::vector<std::optional<double>> scanned(const Texts& fields, char mark = '.') {
  std::string text;
  for (const std::string& field : fields) text += fmt::format("9;{};9\n", field);
  const SplitText split = CsvSplitter(';', "f").split(text, true);
  std::vector<std::optional<double>> numbers;
  for (std::size_t done = 0; done < fields.size(); done += Decimals::kMost) {
    const auto rows = std::span(split.rows).subspan(done, std::min(Decimals::kMost, fields.size() - done));
    Decimals found;
    scan_decimals(split, rows, 1, mark, found);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const bool plain = (found.plain >> at & 1U) != 0;
      numbers.push_back(plain ? std::optional(found.values.at(at)) : std::nullopt);
      EXPECT_EQ((found.marked >> at & 1U) != 0, plain && fields[done + at].find(mark) != std::string::npos);
    }
  }
  return numbers;
}

/// Returns how many it took.
std::size_t expect_correctly_rounded(const Texts& fields) {
  const auto numbers = scanned(fields);
  std::size_t taken = 0;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (!numbers[at]) continue;
    ++taken;
    EXPECT_EQ(std::bit_cast<std::uint64_t>(*numbers[at]),
              std::bit_cast<std::uint64_t>(parse_number(fields[at]).value_or(kMissing)))
        << fields[at];
  }
  return taken;
}

void with_each_instruction_set(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
    hwy::SetSupportedTargetsForTest(0);
  }
}

Texts random_decimals(std::size_t longest) {
  Random random(longest);
  Texts fields(3000);
  for (std::string& field : fields) {
    for (std::size_t left = 1 + random.below(longest - 2); left > 0; --left)
      field += static_cast<char>('0' + random.below(10));
    if (random.below(4) > 0) field.insert(random.below(field.size()), ".");
    if (random.below(2) > 0) field.insert(0, "-");
  }
  return fields;
}

TEST(Decimals, ShortOnesAreAllTaken) {
  with_each_instruction_set([] {
    for (const std::size_t longest : {8, 9, 16})
      EXPECT_EQ(expect_correctly_rounded(random_decimals(longest)), 3000);
  });
}

TEST(Decimals, LongOnesAreRightOrLeft) {
  with_each_instruction_set([] {
    for (const std::size_t longest : {19, 24, 30})
      EXPECT_GT(expect_correctly_rounded(random_decimals(longest)), 1200);
  });
}

TEST(Decimals, HalfWayBetweenTwoDoubles) {
  Random random(1);
  Texts fields;
  for (int count = 0; count < 1000; ++count) {
    // From 2^51 on, doubles are a half apart; from 2^52, one; and from 2^53, two.
    const std::uint64_t whole =
        (std::uint64_t{1} << (51 + count % 3)) + random.below(std::uint64_t{1} << 51U);
    for (const char* fraction : {"0", "25", "5", "75", "249999", "250001", "499999", "500001", "000001"})
      fields.push_back(fmt::format("{}.{}", whole, fraction));
    const double value = random.uniform(0, 1000);
    fields.push_back(
        fmt::format("{:.19f}", (static_cast<long double>(value) + std::nextafter(value, 2000)) / 2));
  }
  with_each_instruction_set([&] { expect_correctly_rounded(fields); });
  const Table table = table_from(fmt::format("x\n{}\n", fmt::join(fields, "\n"))).table;
  for (std::size_t row = 0; row < fields.size(); ++row)
    ASSERT_EQ(table.use({"x"}).values[row], parse_number(fields[row])) << fields[row];
}

TEST(Decimals, AnythingElseIsLeft) {
  const Texts others{"",    "-",   ".",   "-.",   "5.",       "--1",       "1-2",         "1.2.3",
                     "1,5", "1e5", "+1",  "1 2",  "1:2",      "1/2",       "\xB1\xB2",    "1\xC2\xB2",
                     "NA",  "x1",  "1'1", "\"\"", "1-234567", "1-2345678", "1.2345678.9", "1234567890123456"};
  with_each_instruction_set([&] {
    for (const std::string& other : others) {
      for (const char* neighbour : {"1", "1.23456789", "1.2345678901234567"})
        EXPECT_EQ(scanned({neighbour, other}).back(), std::nullopt) << other;
    }
  });
}

TEST(Decimals, CommasQuotesAndSpaces) {
  using Numbers = std::vector<std::optional<double>>;
  with_each_instruction_set([] {
    EXPECT_EQ(scanned({"1,5", "-12345678,25", "1.5", "7"}, ','),
              (Numbers{1.5, -12345678.25, std::nullopt, 7}));
    EXPECT_EQ(scanned({"\"1.5\"", " -2 ", " \"3\" ", "4", "\"5\"\"\""}),
              (Numbers{1.5, -2, 3, 4, std::nullopt}));
  });
}

}  // namespace
}  // namespace moviola::test

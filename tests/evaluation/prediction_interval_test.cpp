#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/random.hpp"
#include "support/specs.hpp"

namespace moviola::test {
namespace {

struct CoverageCase {
  const char* name;
  const char* keys;
  double tail = 0;          ///< How much the noise's own size varies from row to row.
  double group_effect = 0;  ///< Shared by five rows.
};

class PredictionIntervals : public SpecTest {
 protected:
  /// The mean over new tables, which hold 8,000 rows in all: its standard error is about 0.003.
  double coverage(const CoverageCase& given, int rows) {
    Random random(rows);
    std::vector<std::string> files;
    for (int table = 0; table < 8000 / rows; ++table) {
      double shared = 0;
      write(files.emplace_back(fmt::format("d{}.csv", table)), table_text("g,a,b,y", rows, [&](int at) {
              if (at % 5 == 0) shared = given.group_effect * random.normal();
              const std::array x{random.normal(), random.normal(), random.normal(), random.normal()};
              return fmt::format("{},{:.4f},{:.4f},{:.4f}", at / 5, x[0] + shared, x[1],
                                 2 * x[0] + x[1] + 3 * shared + x[2] * std::exp(given.tail * x[3]));
            }));
    }
    run(fmt::format(
        "dataset: {{path: {{sweep: [{}]}}, target: y}}\nfeatures: [a, b]\nmetrics: [coverage]\n{}",
        fmt::join(files, ", "), given.keys));
    return arma::mean(arma::vec(summary("coverage")));
  }
};

// docs/analyses.md quotes the lines that this prints.
TEST_F(PredictionIntervals, CoverNineTenthsOfNewRows) {
  for (const CoverageCase& given :
       {CoverageCase{"least squares", "model: linear"}, CoverageCase{"heavy tails", "model: linear", 1},
        CoverageCase{"nearest neighbour", "model: {type: knn, neighbours: 1}"},
        CoverageCase{"groups", "model: linear\nsplit: {type: kfold, group: g}", 0, 1},
        CoverageCase{"walking forward", "model: linear\nsplit: {type: walk_forward, date: g, folds: 5}"}}) {
    for (const int rows : {100, 400, 2000}) {
      const double covered = coverage(given, rows);
      fmt::print("{}, {} rows: {:.1f}%\n", given.name, rows, 100 * covered);
      EXPECT_GE(covered, 0.88) << given.name << rows;
      EXPECT_LE(covered, 0.93) << given.name << rows;
    }
  }
}

}  // namespace
}  // namespace moviola::test

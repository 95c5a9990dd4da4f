#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "data/fetch/files.hpp"
#include "preprocess/steps.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

arma::mat columns_of(const std::filesystem::path& file, arma::uword rows,
                     const std::vector<std::string>& names) {
  const auto table = parse_csv(read_file(file));
  arma::mat x(rows, names.size());
  for (arma::uword row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < names.size(); ++column)
      x(row, column) = std::stod(table[row].at(names[column]));
  }
  return x;
}

AffineStep fitted_step(const std::string& step, const arma::mat& x) {
  return steps().make(yaml(step)).fit(x);
}

void expect_pca(const arma::mat& x, const Json& oracle, double tolerance) {
  const AffineStep pca = fitted_step("{type: pca, variance: 0.9}", x);
  EXPECT_EQ(pca.width(), oracle["components_for_90"]);
  double cumulative = 0;
  for (arma::uword axis = 0; axis < x.n_cols; ++axis) {
    EXPECT_NEAR(pca.cumulative_variance[axis], cumulative += oracle["ratios"][axis].get<double>(), tolerance);
    EXPECT_NEAR(pca.rotation(axis, 0), oracle["first_axis"][axis], tolerance);
  }
}

TEST(Pca, MatchesScikitLearnAndR) {
  OUTSIDE_FILE_OR_SKIP(oracle_file, "../oracles.json");
  OUTSIDE_FILE_OR_SKIP(women, "jiangxi_women1000.csv");
  OUTSIDE_FILE_OR_SKIP(heptathlon, "heptathlon.csv");
  const Json oracles = Json::parse(read_file(oracle_file));
  const double tolerance = oracles["pca"]["tolerance"];
  const arma::mat x = columns_of(women, 900, oracles["inputs"]["x"]);
  expect_pca(x, oracles["pca"]["jiangxi"], tolerance);
  expect_pca(columns_of(heptathlon, 25,
                        {"hurdles", "highjump", "shot", "run200m", "longjump", "javelin", "run800m"}),
             oracles["pca"]["heptathlon"], tolerance);

  const arma::mat scores = fitted_step("{type: pca, components: 6}", x).apply(x);
  const arma::mat scaled = fitted_step("minmax", scores).apply(scores);
  for (arma::uword axis = 0; axis < 6; ++axis) {
    EXPECT_NEAR(scaled(0, axis), oracles["rvm"]["combined_after_pca"]["first_training_row"][axis], tolerance);
  }
}

TEST(Pca, FindsAPlantedDirection) {
  const arma::vec along = arma::linspace(-5, 5, 11);
  const AffineStep pca =
      fitted_step("{type: pca, variance: 1, standardize: false}", arma::join_rows(3 * along, 7 - 4 * along));
  EXPECT_TRUE(arma::approx_equal(pca.rotation, arma::vec{-0.6, 0.8}, "absdiff", 1e-12));
}

TEST(Scaling, AConstantColumnBecomesZeros) {
  const arma::mat x{{0.1, 1}, {0.1, 2}, {0.1, 3}};
  const arma::mat expected{{0, -1}, {0, 0}, {0, 1}};
  for (const char* step : {"standardize", "{type: minmax, range: [-1, 1]}"}) {
    EXPECT_TRUE(arma::approx_equal(fitted_step(step, x).apply(x), expected, "absdiff", 1e-15)) << step;
  }
}

TEST(Encoding, LearnsLevelsAndFillsFromTheTrainingRowsAlone) {
  const Column club{"club", ColumnKind::text, {1, 0, kMissing, 2}, {"south", "north", "west"}};
  const Column mass{"mass", ColumnKind::number, {50, 70, kMissing, 1000}};
  const Encoder encoder = Encoder::fit({{&club, true}, {&mass, false}}, {0, 1, 2}, Imputation::mean);
  const arma::mat expected{{1, 0, 50}, {0, 1, 70}, {0, 0, 60}, {0, 0, 1000}};
  EXPECT_TRUE(arma::approx_equal(encoder.encode({&club, &mass}, {0, 1, 2, 3}), expected, "absdiff", 0));
}

}  // namespace
}  // namespace moviola::test

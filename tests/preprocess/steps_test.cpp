#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/random.hpp"
#include "data/fetch/files.hpp"
#include "numeric/matrix_json.hpp"
#include "preprocess/encoder.hpp"
#include "preprocess/steps.hpp"
#include "support/paths.hpp"
#include "support/registered.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

Json step_oracles() { return Json::parse(read_file(source_folder() / "tests/oracles/steps.json")); }
arma::mat oracle_matrix(const Json& rows) { return matrix_from_json(rows, rows.front().size()); }

StepFit fitted_step(const std::string& step, const arma::mat& x, std::vector<InputColumn> columns = {}) {
  while (columns.size() < x.n_cols)
    columns.push_back({std::string(1, static_cast<char>('a' + columns.size()))});
  const arma::vec y = arma::sum(x, 1) + arma::cos(arma::regspace(1, x.n_rows));
  return steps().make(yaml(step))->fit({x, columns, y});
}

std::vector<std::string> names_of(const StepFit& fit) {
  std::vector<std::string> names;
  names.reserve(fit.columns.size());
  for (const InputColumn& column : fit.columns) names.push_back(column.name);
  return names;
}

TEST(Pca, MatchesScikitLearnOnTallAndWideTables) {
  const Json oracles = step_oracles();
  for (const Json& oracle : oracles["pca"]) {
    const arma::mat x = oracle_matrix(oracle["x"]);
    const StepFit fit = fitted_step("{type: pca, variance: 0.9}", x);
    EXPECT_TRUE(arma::approx_equal(fit.step->apply(x), oracle_matrix(oracle["scores"]), "absdiff", 1e-10));
    for (std::size_t axis = 0; axis < oracle["cumulative"].size(); ++axis) {
      EXPECT_NEAR(fit.curves.at(0).values.at(axis), oracle["cumulative"][axis], 1e-12);
    }
  }
}

TEST(Pca, FindsAPlantedDirection) {
  const arma::vec along = arma::linspace(-5, 5, 11);
  const arma::mat x = arma::join_rows(3 * along, 7 - 4 * along);
  const StepFit pca = fitted_step("{type: pca, variance: 1, standardize: false}", x);
  EXPECT_TRUE(arma::approx_equal(pca.step->apply(x), -5 * along, "absdiff", 1e-12));
}

/// Centred, with these singular values.
arma::mat table_of_spectrum(arma::uword rows, arma::uword columns, const arma::vec& singular) {
  Random random(1);
  const auto directions = [&](arma::uword length) {
    arma::mat drawn(length, singular.n_elem);
    drawn.imbue([&] { return random.normal(); });
    return arma::mat(arma::orth(drawn.each_row() - arma::mean(drawn)));
  };
  const arma::mat left = directions(rows);
  return left * arma::diagmat(singular) * directions(columns).t();
}

TEST(Pca, FindsAFewComponentsOfALargeTableAsIfItHadFoundAll) {
  const arma::vec fading = 1 / arma::regspace(1, 150);
  const arma::vec flat = arma::linspace(1, 0.9, 150);
  const arma::vec steep = arma::logspace(0, -8, 9);
  for (const arma::vec& singular : {fading, flat, steep}) {
    for (const auto& [rows, columns] : {std::pair{160, 1100}, {1100, 160}, {400, 410}, {410, 400}}) {
      const arma::mat x = 3 + table_of_spectrum(rows, columns, singular);
      const StepFit few = fitted_step("{type: pca, components: 3, standardize: false}", x);
      const StepFit all = fitted_step("{type: pca, variance: 1, standardize: false}", x);
      EXPECT_TRUE(
          arma::approx_equal(few.step->apply(x), all.step->apply(x).eval().head_cols(3), "absdiff", 1e-8));
      EXPECT_NEAR(few.curves.at(0).values.at(2), all.curves.at(0).values.at(2), 1e-12);
      EXPECT_NEAR(few.curves.at(0).values.back(),
                  arma::accu(arma::square(singular.head(3))) / arma::dot(singular, singular), 1e-12);
    }
  }
}

TEST(Pca, FindsEqualVariancesAndLeavesAbsentOnesAtZero) {
  for (const arma::uword rows : {200, 400}) {
    const arma::mat x = table_of_spectrum(rows, 450, {2, 2, 2, 2, 1});
    const arma::mat scores = fitted_step("{type: pca, components: 6, standardize: false}", x).step->apply(x);
    EXPECT_TRUE(arma::approx_equal(scores.t() * scores, arma::diagmat(arma::vec{4, 4, 4, 4, 1, 0}), "absdiff",
                                   1e-10));
    EXPECT_TRUE(scores.col(5).is_zero());
  }
}

TEST(Polynomial, MatchesScikitLearnAndNamesItsTerms) {
  const Json oracle = step_oracles()["polynomial"];
  const arma::mat x = oracle_matrix(oracle["x"]);
  EXPECT_TRUE(arma::approx_equal(fitted_step("{type: polynomial, degree: 3}", x).step->apply(x),
                                 oracle_matrix(oracle["terms"]), "reldiff", 1e-14));
  using Names = std::vector<std::string>;
  EXPECT_EQ(names_of(fitted_step("{type: polynomial, interactions: false}", x)),
            (Names{"a", "b", "c", "a^2", "b^2", "c^2"}));
  const std::vector<InputColumn> levels{{.name = "k=1", .category = "k"}, {.name = "k=2", .category = "k"}};
  EXPECT_EQ(names_of(fitted_step("polynomial", x, levels)),
            (Names{"k=1", "k=2", "c", "k=1*c", "k=2*c", "c^2"}));
}

TEST(Scaling, AColumnThatIsConstantButForRoundingBecomesZeros) {
  const arma::mat x{{0.3, 1}, {0.1 + 0.2, 2}, {0.3, 3}};
  const arma::mat expected{{0, -1}, {0, 0}, {0, 1}};
  for (const char* step : {"standardize", "{type: minmax, range: [-1, 1]}"}) {
    EXPECT_TRUE(arma::approx_equal(fitted_step(step, x).step->apply(x), expected, "absdiff", 1e-15)) << step;
  }
}

class StepContract : public testing::TestWithParam<std::string> {};

TEST_P(StepContract, WorksRowByRowAndTheSameAfterSaving) {
  const arma::mat x =
      arma::join_rows(oracle_matrix(step_oracles()["pca"][0]["x"]), arma::vec(20, arma::fill::value(7)));
  const StepPtr step = steps().make(yaml(GetParam()));
  const StepFit fit = fitted_step(GetParam(), x);
  for (const std::string& figure : step->traits().figures) EXPECT_EQ(fit.figures.at(figure).size(), 1);
  if (!step->traits().is_fitted) {
    EXPECT_EQ(fit.columns.size(), x.n_cols);
    return;
  }
  const arma::mat made = fit.step->apply(x);
  EXPECT_TRUE(made.is_finite());
  EXPECT_EQ(arma::size(made), arma::size(x.n_rows, fit.step->width()));
  EXPECT_EQ(fit.columns.size(), made.n_cols);
  EXPECT_LE(made.n_cols, step->most_outputs(x.n_cols));
  EXPECT_TRUE(arma::approx_equal(fit.step->apply(x.row(3)), made.row(3), "absdiff", 1e-12));
  EXPECT_EQ(arma::size(fit.step->apply(arma::mat(0, x.n_cols))), arma::size(0, made.n_cols));
  const Json saved = Json::parse(fit.step->save().dump());
  EXPECT_TRUE(arma::approx_equal(restore_step(saved, x.n_cols)->apply(x), made, "absdiff", 0));
  EXPECT_ANY_THROW(restore_step(saved, 1));
}

INSTANTIATE_TEST_SUITE_P(Every, StepContract, testing::ValuesIn(names_in(steps())),
                         [](const auto& info) { return info.param; });

TEST(StepRegistry, RefusesANameThatIsTaken) { EXPECT_THROW(steps().add({"pca"}), InputError); }

TEST(Encoding, LearnsLevelsAndFillsFromTheTrainingRowsAlone) {
  const Column club{"club", ColumnKind::text, {1, 0, kMissing, 2}, {"south", "north", "west"}};
  const Column mass{"mass", ColumnKind::number, {50, 70, kMissing, 1000}};
  const Encoder encoder = Encoder::fit({{&club, true}, {&mass, false}}, {0, 1, 2}, {Imputation::mean});
  const arma::mat expected{{1, 0, 50}, {0, 1, 70}, {0, 0, 60}, {0, 0, 1000}};
  EXPECT_TRUE(arma::approx_equal(encoder.encode({&club, &mass}, {0, 1, 2, 3}), expected, "absdiff", 0));
}

}  // namespace
}  // namespace moviola::test

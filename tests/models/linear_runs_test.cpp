// The linear models and `select` through the real command line.

#include <fmt/format.h>

#include "support/linear_cases.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

class LinearRuns : public testing::Test, public Workspace {
 protected:
  LinearRuns() {
    const Samples samples = oracle_samples("y");
    const Json club = linear_oracle("club");
    const Json three = linear_oracle("three");
    std::string table = "x1,x2,x3,x4,x5,x6,club,y,grade\n";
    for (arma::uword row = 0; row < 72; ++row) {
      for (arma::uword input = 0; input < 6; ++input) table += fmt::format("{},", samples.x(row, input));
      table +=
          fmt::format("club{},{},{}\n", club[row].get<int>(), samples.y[row], "abc"[three[row].get<int>()]);
    }
    write("t.csv", table);
  }

  /// What `runner predict` makes of the training rows with the saved model.
  arma::vec predicted(const std::string& target, const std::string& keys, const std::string& column) {
    write("s.yaml", fmt::format("dataset: {{path: t.csv, target: {}}}\nsave: all\n{}\n", target, keys));
    const Outcome outcome =
        shell("rm -rf results && runner s.yaml >&2 && runner predict results/s/models/cell-1.json t.csv");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    arma::vec values(72);
    const std::vector<CsvRow> rows = parse_csv(outcome.out);
    for (std::size_t row = 0; row < rows.size(); ++row) values(row) = std::stod(rows[row].at(column));
    return values;
  }
};

TEST_F(LinearRuns, TheLassosPenaltyIsGlmnetsOnRawColumns) {
  const std::string features = "features: [x1, x2, x3, x4, x5, x6]\n";
  EXPECT_TRUE(agrees(predicted("y", features + "model: {type: lasso, penalty: 0.1}", "prediction"),
                     oracle_numbers(linear_oracle("lasso", "linear_r")), 1e-5));
  EXPECT_TRUE(agrees(predicted("grade", features + "model: {type: lasso, penalty: 0.02}", "p_c"),
                     oracle_numbers(linear_oracle("multinomial", "linear_r")).col(2), 1e-5));
  EXPECT_TRUE(agrees(
      predicted("y", features + "input_scaling: none\nmodel: {type: lasso, penalty: 0.2}", "prediction"),
      oracle_numbers(linear_oracle("lasso")), 1e-5));
}

TEST_F(LinearRuns, NaiveBayesTakesACategoryWhole) {
  EXPECT_TRUE(agrees(predicted("grade", "features: {exclude: [y]}\nmodel: naive_bayes", "p_a"),
                     oracle_numbers(linear_oracle("naive_bayes")).col(0), 1e-8));
}

TEST_F(LinearRuns, ASavedSelectionPredictsAsItsFeaturesDo) {
  const auto kept = linear_oracle("backward_tested", "linear_r");
  EXPECT_TRUE(
      agrees(predicted("y",
                       "features: {exclude: [grade]}\nmodel: linear\n"
                       "preprocess: [{type: select, method: backward, criterion: p_value, level: 0.01}]",
                       "prediction"),
             predicted("y", "model: linear\nfeatures: " + kept.dump(), "prediction"), 1e-9));
}

}  // namespace
}  // namespace moviola::test

// What every registered model must do. A new model is tested here with no change, unless it needs options.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "data/values/dates.hpp"
#include "football/football.hpp"
#include "models/registry.hpp"
#include "numeric/blas.hpp"
#include "run/output/saved_model.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// Matches with something for every kind of model to learn from: columns in ordinary units (one constant, and
/// one a copy of another), a number that follows from them and from its own past, teams of unequal strength,
/// and odds.
std::string contract_table(int rows, int seed) {
  Random random(seed);
  std::string csv =
      "height,vital,copy,constant,date,home,away,home_goals,away_goals,odds_1,odds_x,odds_2,jump,result\n";
  for (int row = 0; row < rows; ++row) {
    const std::size_t home = random.below(6);
    const std::size_t away = (home + 1 + random.below(5)) % 6;
    const double edge = (1.0 * home - away) / 2;
    const double vital = 3000 + 600 * random.normal();
    const long margin = std::lround(edge + 0.7 * random.normal());
    csv +=
        fmt::format("{0:.1f},{1:.0f},{1:.0f},7,{2},team{3},team{4},{5},{6},{7:.2f},4,{8:.2f},{9:.1f},{10}\n",
                    165 + 5 * edge, vital, format_date(18000 + row), home, away, 1 + std::max(margin, 0L),
                    1 + std::max(-margin, 0L), 1.1 + std::exp(-2 * edge), 1.1 + std::exp(2 * edge),
                    140 + 8 * edge + 0.01 * vital + 2 * random.normal(),
                    margin > 0    ? "H"
                    : margin == 0 ? "D"
                                  : "A");
  }
  return csv;
}

std::string with_required_options(const std::string& model) {
  if (model == "fixed_weights") return "{type: fixed_weights, weights: [1.6, 0.01, 0, 0, -124]}";
  if (model == "blend") return "{type: blend, models: [linear, rvm]}";
  if (model == "odds") return "{type: odds, columns: [odds_1, odds_x, odds_2]}";
  return model;
}

class ModelContract : public testing::TestWithParam<std::string>, public Workspace {
 protected:
  ModelContract() {
    write("train.csv", contract_table(200, 1));
    write("test.csv", contract_table(60, 2));
    const std::string model = with_required_options(GetParam());
    traits_ = models().make(yaml(model))->traits();
    write("s.yaml",
          fmt::format("dataset: {{path: train.csv, target: {}}}\nfeatures: [height, vital, copy, constant]\n"
                      "split: {{type: file, path: test.csv}}\nmodel: {}\nmetrics: [{}]\npredictions: true\n"
                      "save: all\n",
                      traits_.classifies ? "result, classes: [H, D, A]" : "jump", model,
                      traits_.classifies ? "brier" : "mse"));
  }

  CsvRow summary(const std::string& arguments) {
    const Outcome outcome = runner("s.yaml " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return csv("results/s/summary.csv").at(0);
  }

  Traits traits_;
};

TEST_P(ModelContract, DoesWellOnRawColumnsAndReportsItsFigures) {
  const std::string metric = traits_.classifies ? "brier" : "mse";
  const double trivial =
      std::stod(summary(traits_.classifies ? "--set model=frequencies" : "--set model=mean").at(metric));
  const CsvRow own = summary("");
  const bool learns = traits_.uses_features || !traits_.columns.empty();
  EXPECT_LE(std::stod(own.at(metric)), (!learns ? 1.05 : traits_.classifies ? 0.7 : 0.15) * trivial);
  EXPECT_EQ(csv("results/s/runs.csv").at(0).at("status"), "ok");
  for (const std::string& figure : traits_.figures) EXPECT_NE(own.at(figure), "") << figure;
  for (const CsvRow& row : traits_.classifies ? csv("results/s/predictions.csv") : std::vector<CsvRow>()) {
    EXPECT_NEAR(std::stod(row.at("p_H")) + std::stod(row.at("p_D")) + std::stod(row.at("p_A")), 1, 1e-9);
  }
}

TEST_P(ModelContract, GivesTheSameBytesOnAnyNumberOfThreads) {
  for (const char* jobs : {"1", "3"}) {
    ASSERT_EQ(
        runner(fmt::format("s.yaml --set repeats=2 --set split=kfold --jobs {0} --out {0}", jobs)).status, 0);
  }
  for (const std::string file : {"runs.csv", "summary.csv", "predictions.csv", "models/cell-1.json"}) {
    EXPECT_TRUE(read("1/" + file) == read("3/" + file)) << file;
  }
}

// A saved model is fitted anew, so this compares the model in memory with the same one after a round trip.
TEST_P(ModelContract, PredictsExactlyTheSameAfterSavingAndLoading) {
  pin_blas_to_one_thread();  // As the runner does.
  const Plan plan(Spec({path("s.yaml")}), {});
  std::string cap_reached;
  const Predictor fitted = plan.trial(0).fit_all_rows(cap_reached);
  summary("");
  const SavedModel loaded(read("results/s/models/cell-1.json"), "cell-1.json");
  const Table rows = loaded.read_rows(path("test.csv"), Node()).prepared;
  const Forecast expected = fitted.predict(rows);
  const Forecast obtained = loaded.predictor().predict(rows);
  ASSERT_EQ(expected.value.n_elem, 60);
  EXPECT_TRUE(arma::approx_equal(obtained.value, expected.value, "absdiff", 0));
  EXPECT_TRUE(arma::approx_equal(obtained.sd, expected.sd, "absdiff", 0));
  EXPECT_TRUE(arma::approx_equal(obtained.probabilities, expected.probabilities, "absdiff", 0));
}

TEST_P(ModelContract, FitsOrExplainsItselfOnVeryFewRows) {
  write("train.csv", contract_table(3, 1));
  const Outcome outcome = runner("s.yaml");
  EXPECT_THAT(outcome.status, testing::AnyOf(0, 2)) << outcome.err;
  if (outcome.status == 2) {
    EXPECT_THAT(outcome.err, testing::HasSubstr("rows"));
  }
}

// Users keep model files, so these fixtures are never regenerated: a new format version adds a folder.
TEST_P(ModelContract, StillOpensAFileOfFormatVersion1) {
  const auto folder = source_folder() / "tests/fixtures/models-v1";
  if (!std::filesystem::exists(folder / (GetParam() + ".json"))) {
    summary("");
    const Outcome made =
        shell(fmt::format("cp results/s/models/cell-1.json /tmp/{0}.json && runner predict /tmp/{0}.json "
                          "'{1}/rows.csv' > /tmp/{0}.csv",
                          GetParam(), folder.string()));
    FAIL() << "a new model needs a fixture: copy /tmp/" << GetParam() << ".json and .csv to " << folder
           << made.err;
  }
  const Outcome outcome =
      runner(fmt::format("predict '{0}/{1}.json' '{0}/rows.csv'", folder.string(), GetParam()));
  const auto expected = csv(folder / (GetParam() + ".csv"));
  const auto obtained = parse_csv(outcome.out);
  ASSERT_EQ(obtained.size(), 3) << outcome.err;
  for (std::size_t row = 0; row < obtained.size(); ++row) {
    const std::string column = traits_.classifies ? "p_H" : "prediction";
    const double value = std::stod(expected.at(row).at(column));
    EXPECT_NEAR(std::stod(obtained[row].at(column)), value, 1e-6 * value);
  }
}

std::vector<std::string> registered_models() {
  register_football();
  std::vector<std::string> names;
  for (const ModelType& type : models().entries()) names.push_back(type.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Every, ModelContract, testing::ValuesIn(registered_models()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace moviola::test

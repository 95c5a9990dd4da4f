#include <gmock/gmock.h>

#include "support/cohort.hpp"
#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::ElementsAre;

class SpecLanguage : public testing::Test, public Workspace {
 protected:
  SpecLanguage() { write("cohort.csv", cohort_csv(40)); }

  std::vector<CsvRow> summary(const std::string& spec, const std::string& arguments = "") {
    write("s.yaml", spec);
    const Outcome outcome = runner("s.yaml " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return csv("results/s/summary.csv");
  }
  static std::vector<std::string> column(const std::vector<CsvRow>& rows, const std::string& name) {
    std::vector<std::string> cells;
    cells.reserve(rows.size());
    for (const CsvRow& row : rows) cells.push_back(row.at(name));
    return cells;
  }

  const std::string data_ = kCohortSpec;
};

TEST_F(SpecLanguage, ASweepInsideASweptModelAppliesToItAlone) {
  const auto rows = summary(
      data_ +
      "model: {sweep: [mean, {type: linear, label: ridge, ridge: {sweep: {log: [1e-3, 10], count: 3}}}]}");
  EXPECT_THAT(column(rows, "model"), ElementsAre("mean", "ridge", "ridge", "ridge"));
  EXPECT_THAT(column(rows, "model.ridge"), ElementsAre("", "0.001", "0.1", "10"));
}

TEST_F(SpecLanguage, ListsAndSplitsCanBeSwept) {
  const auto rows = summary(
      data_ +
      "model: linear\nfeatures: {sweep: [[height], [height, sprint]]}\nsplit: {sweep: [kfold, holdout]}");
  EXPECT_THAT(column(rows, "features"),
              ElementsAre("[height]", "[height]", "[height, sprint]", "[height, sprint]"));
  EXPECT_THAT(column(rows, "split"), ElementsAre("kfold", "holdout", "kfold", "holdout"));
}

TEST_F(SpecLanguage, ExtendsMergeAndSetAllMeanTheSameAsWritingItOut) {
  const auto plain =
      summary(data_ + "model: {type: linear, ridge: 0.0005}\nsplit: {type: kfold, folds: 4, shuffle: false}");
  write("base/base.yaml",
        "name: base\ndataset: {path: ../cohort.csv, target: jump}\nmodel: {type: lms, restarts: 2}\n"
        "split: {type: kfold, folds: 4}\nrepeats: 3");
  EXPECT_EQ(
      summary(
          "extends: base/base.yaml\nmodel: {type: linear, ridge: 5e-4}\nsplit: {shuffle: no}\nrepeats: null"),
      plain);
  EXPECT_EQ(summary(data_ + "model: {ridge: 5e-4, <<: {type: linear, ridge: 7}}\nsplit: {<<: [{folds: 4}, "
                            "{folds: 9, shuffle: false}]}"),
            plain);
  EXPECT_EQ(
      summary(data_ + "model: linear", "--set model.ridge=.0005 --set 'split={folds: 4, shuffle: false}'"),
      plain);
}

TEST_F(SpecLanguage, LineEndsAndPastedSpacesChangeNothing) {
  const auto plain = summary(data_ + "model:\n  type: linear\n  ridge: 2\n");
  EXPECT_EQ(summary("\ufeff# Old Mac\r" + data_ + "model:\r\u00a0\u00a0type:\u00a0linear\r\n  ridge: 2"),
            plain);
}

TEST_F(SpecLanguage, WordsThatYamlCallsBooleansAreColumnNames) {
  write("words.csv", "no,on,y\n1,0,3\n2,1,6\n3,0,7\n4,1,10\n5,0,11\n");
  const auto rows = summary(
      "dataset: {path: words.csv, target: y}\nfeatures: [no, on]\nmodel: linear\nsplit: leave_one_out");
  EXPECT_NEAR(std::stod(rows.at(0).at("rmse")), 0, 1e-9);
}

TEST_F(SpecLanguage, NamesThatAreEqualAsNumbersStayApart) {
  write("items.csv", "1.1,1.10,y\n1,5,1\n2,3,2\n3,9,3\n4,1,4\n");
  const auto rows = summary(
      "dataset: {path: items.csv, target: y, header_row: 1}\nfeatures: {sweep: [1.1, 1.10]}\nmodel: linear\n"
      "split: leave_one_out\nexpect: [{metric: rmse, where: {features: 1.1}, below: 1e-9}]");
  EXPECT_GT(std::stod(rows.at(1).at("rmse")), 1);
}

TEST_F(SpecLanguage, AVariantHasOnlyItsOwnSweeps) {
  const auto rows = summary(data_ +
                            "model: {type: linear, ridge: {sweep: [1, 2]}}\n"
                            "variant: {sweep: [{label: a, features: [height]}, {label: b, model: mean}]}");
  EXPECT_THAT(column(rows, "variant"), ElementsAre("a", "a", "b"));
  EXPECT_THAT(column(rows, "model.ridge"), ElementsAre("1", "2", ""));
}

TEST_F(SpecLanguage, ADryRunListsTheCellsAndWritesNothing) {
  write("s.yaml", data_ + "repeats: 2\nmodel: {sweep: [mean, linear]}");
  EXPECT_EQ(runner("s.yaml --dry-run").out,
            "s: 2 cells, 20 runs\n  model=mean: 2 x 5-fold cross-validation\n  model=linear: 2 x 5-fold "
            "cross-validation\nFeatures: height, vital, sprint, club\n");
  EXPECT_FALSE(std::filesystem::exists(path("results")));
}

TEST_F(SpecLanguage, TheCommittedReferenceAndSchemaAreCurrent) {
  EXPECT_TRUE(runner("describe --markdown").out == read(source_folder() / "docs/reference.md"))
      << "run: build/runner describe --markdown > docs/reference.md";
  EXPECT_TRUE(runner("describe --schema").out == read(source_folder() / "docs/spec.schema.json"))
      << "run: build/runner describe --schema > docs/spec.schema.json";
  EXPECT_THAT(runner("describe mlp").out, testing::HasSubstr("weight_decay (number, at least 0; default 0)"));
}

// Debian's Python, which is the one that has the packages of scripts/packages.txt.
TEST_F(SpecLanguage, TheSchemaAcceptsTheShippedConfigsAndRejectsMistakes) {
  if (shell("/usr/bin/python3 -c 'import jsonschema, ruamel.yaml'").status != 0)
    GTEST_SKIP() << "needs python3-jsonschema and python3-ruamel.yaml";
  write("validate.py", R"(
import json, sys, jsonschema, ruamel.yaml
validator = jsonschema.Draft7Validator(json.load(open("schema.json")))
load = lambda file: json.loads(json.dumps(ruamel.yaml.YAML(typ="safe", pure=True).load(file), default=str))
print(*(path for path in sys.argv[1:] if not validator.is_valid(load(open(path)))))
)");
  write("key.yaml", "model: {type: lms, lerning_rate: 1}");
  write("range.yaml", "split: {type: kfold, folds: 1}");
  const Outcome outcome = shell(
      "runner describe --schema > schema.json && /usr/bin/python3 validate.py "
      "\"$SOURCE\"/configs/*.yaml \"$SOURCE\"/configs/examples/*.yaml key.yaml range.yaml");
  EXPECT_EQ(outcome.out, "key.yaml range.yaml\n") << outcome.err;
}

}  // namespace
}  // namespace moviola::test

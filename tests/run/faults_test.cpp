#include "run/sweep_fixture.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

constexpr const char* kDiverging =
    "s.yaml --set 'model={type: lms, learning_rate: {sweep: [1e6, 1e-9]}}' --set expect=[]";

TEST_F(Sweep, AFailedRunIsReportedAndTheOthersGoOn) {
  const Outcome outcome = runner(kDiverging);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("model.learning_rate=1e6, repeat ., fold . failed: .*learning_rate"));
  EXPECT_THAT(outcome.out, HasSubstr("20 of 40 runs failed"));
  const auto runs = csv("results/s/runs.csv");
  EXPECT_EQ(runs.front().at("status"), "failed");
  EXPECT_NE(runs.front().at("reason"), "");
  EXPECT_EQ(runs.back().at("status"), "ok");
  const auto summary = csv("results/s/summary.csv");
  EXPECT_EQ(summary.at(0).at("rmse"), "");
  EXPECT_EQ(summary.at(0).at("failed_runs"), "20");
  EXPECT_NE(summary.at(1).at("rmse"), "");
}

TEST_F(Sweep, AnIterationCapShowsInTheStatus) {
  succeed("runner s.yaml --set 'model={type: rvm, max_iterations: 2}' --set expect=[]");
  EXPECT_EQ(csv("results/s/runs.csv").at(0).at("status"), "iteration_cap");
}

TEST_F(Sweep, FailuresNeverDestroyTheLastGoodResults) {
  succeed("runner s.yaml && cp -r results/s good");
  EXPECT_EQ(runner("s.yaml --set model=nothing").status, 2);
  EXPECT_EQ(runner(std::string(kDiverging) + " --fail-fast").status, 1);
  expect_same_tables("good", "results/s");
  for (int time = 0; time < 2; ++time) EXPECT_EQ(runner(kDiverging).status, 1);
  expect_same_tables("good", "results/s/last-good");
}

TEST_F(Sweep, OnlyTheRunnersOwnStaleFilesAreRemoved) {
  write("results/s/notes.txt", "mine");
  write("results/s/models/mine.json", "mine");
  succeed("runner s.yaml --set save=all && runner s.yaml --set predictions=false --fresh");
  EXPECT_FALSE(std::filesystem::exists(path("results/s/predictions.csv")));
  EXPECT_FALSE(std::filesystem::exists(path("results/s/models/cell-1.json")));
  EXPECT_EQ(read("results/s/notes.txt") + read("results/s/models/mine.json"), "minemine");
}

TEST_F(Sweep, AUsersFileOfTheSameNameIsKept) {
  write("summary.csv", "mine");
  succeed("runner s.yaml --out . && runner s.yaml --out . --set seed=1");
  EXPECT_EQ(read("summary.csv.kept"), "mine");
  EXPECT_EQ(shell("ls | grep -c kept").out, "1\n");
}

TEST_F(Sweep, ALinkIsWrittenThroughAndNotReplaced) {
  succeed("touch real.xml && ln -s real.xml link.xml && runner s.yaml --junit link.xml && test -L link.xml");
  EXPECT_THAT(read("real.xml"), HasSubstr("<testsuite"));
}

TEST_F(Sweep, ResultsNeverReplaceTheData) {
  const Outcome outcome =
      shell("cp cohort.csv runs.csv && runner s.yaml --set dataset.path=runs.csv --out .");
  EXPECT_THAT(outcome.err, HasSubstr("would replace the experiment's own data"));
  EXPECT_EQ(read("runs.csv"), read("cohort.csv"));
}

// A cap on a file's size makes writes fail as they do on a full disk, and needs no privileges.
TEST_F(Sweep, AFullDiskIsAClearErrorAndLosesNothing) {
  succeed("runner s.yaml && cp -r results/s good");
  for (const char* arguments : {"--set repeats=200", ""}) {  // The store fills up; then the report does.
    const Outcome outcome = shell(std::string("ulimit -f 150; runner s.yaml ") + arguments);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write results/s/"));
    expect_same_tables("good", "results/s");
  }
  EXPECT_THAT(succeed("runner s.yaml"), HasSubstr("60 already stored"));
}

TEST_F(Sweep, AReadOnlyFolderIsAClearError) {
  succeed("runner s.yaml && cp -r results/s good && chmod a-w results/s");
  const Outcome outcome = shell(  // Root ignores permissions unless it gives that up.
      "[ $(id -u) != 0 ] || plain='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'\n"
      "$plain runner s.yaml --set seed=1; status=$?; chmod u+w results/s; exit $status");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to results/s: Permission denied"));
  expect_same_tables("good", "results/s");
}

TEST_F(Sweep, ATruncatedStoreIsAClearErrorAndIsKept) {
  for (const std::string cut : {"-s 50", "-s /2", "-s -1000"}) {
    succeed("rm -rf results good && runner s.yaml && cp -r results/s good");
    const std::string size = cut == "-s /2" ? "-s $(($(stat -c %s good/store.sqlite) / 2))" : cut;
    const Outcome outcome = shell("truncate " + size + " results/s/store.sqlite && runner s.yaml");
    EXPECT_EQ(outcome.status, 2) << cut;
    EXPECT_THAT(outcome.err, HasSubstr("store of finished runs is damaged")) << cut;
    expect_same_tables("good", "results/s");
    succeed("runner s.yaml --fresh");
    expect_same_tables("good", "results/s");
  }
}

// Never regenerated: see tests/fixtures/README.md.
TEST_F(Sweep, AnOutputFolderOfFormatVersion1StillOpens) {
  succeed(
      "cp -r \"$SOURCE\"/tests/fixtures/results-v1 old && cd old && runner report results && runner rerun "
      "results");
  EXPECT_THAT(read("old/results/report.html"), HasSubstr("An experiment of format version 1"));
  const auto predicted = [&](const std::string& arguments, const std::string& column) {
    return std::stod(parse_csv(runner("predict old/results/models/" + arguments).out).back().at(column));
  };
  EXPECT_NEAR(predicted("cell-1.json old/new-rows.csv", "prediction"), 179.731411652, 1e-6);
  EXPECT_NEAR(predicted("cell-2.json old/fixtures.csv", "p_X"), 0.330551176, 1e-6);
  succeed("cd old && runner spec.yaml --out results");
}

}  // namespace
}  // namespace moviola::test

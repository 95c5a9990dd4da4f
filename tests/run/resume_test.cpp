#include <fmt/format.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "run/sweep_fixture.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Slow enough to be caught in the middle: the store is written ten times a second.
constexpr const char* kSlowSweep =
    "s.yaml --jobs 1 --set 'model={type: mlp, epochs: {sweep: [1500, 1600, 1700]}}'";

/// Starts a sweep in the background as $pid, and waits until the store's log has grown by `bytes`.
std::string start_and_await(const std::string& arguments, int bytes) {
  return fmt::format(R"(
    log=results/s/store.sqlite-wal
    size() {{ stat -c %s $log 2>/dev/null || echo 0; }}
    start=$(size)
    set -m
    runner {} >/dev/null 2>log & pid=$!
    while kill -0 $pid 2>/dev/null && [ $(size) -lt $((start + {})) ]; do sleep 0.005; done
  )",
                     arguments, bytes);
}

TEST_F(Sweep, KilledAtSeveralPointsItEndsWithTheSameBytes) {
  succeed(fmt::format("runner {} --out whole", kSlowSweep));
  for (const int bytes : {0, 1, 20000, 1}) {
    EXPECT_EQ(shell(start_and_await(kSlowSweep, bytes) + "kill -KILL $pid; wait $pid").status, 128 + SIGKILL);
  }
  EXPECT_FALSE(std::filesystem::exists(path("results/s/summary.csv")));
  EXPECT_THAT(succeed(fmt::format("runner {}", kSlowSweep)), HasSubstr("already stored"));
  expect_same_tables("whole", "results/s");
}

TEST_F(Sweep, CtrlCDoesNotWaitForALongFitAndKeepsWhatIsDone) {
  const std::string endless = "s.yaml --jobs 1 --set 'model={type: mlp, epochs: {sweep: [50, 2000000000]}}'";
  shell("ulimit -t 30\n" + start_and_await(endless, 25000) + "kill -INT $pid; wait $pid");
  EXPECT_THAT(read("log"), HasSubstr("the same command resumes"));
  EXPECT_THAT(succeed("runner s.yaml --set 'model={type: mlp, epochs: 50}'"), HasSubstr("already stored"));
}

TEST_F(Sweep, ASecondRunnerOnTheFolderIsRefused) {
  const Outcome outcome =
      shell(start_and_await("s.yaml --set 'model={type: mlp, epochs: 2000000000}' --jobs 1", 1) +
            "runner s.yaml; status=$?; kill -KILL $pid; exit $status");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("another runner is using results/s"));
}

TEST_F(Sweep, OnlyWhatIsMissingIsTrained) {
  succeed("runner s.yaml");
  EXPECT_THAT(succeed("runner s.yaml --set 'metrics=[mape, rmse]'"),
              HasSubstr("0 runs to train, 60 already stored"));
  const std::string more = "s.yaml --set 'model.restarts={sweep: [5, 3, 2, 1]}' --set repeats=5";
  EXPECT_THAT(succeed("runner " + more), HasSubstr("40 runs to train, 60 already stored"));
  succeed("runner " + more + " --out whole");
  expect_same_tables("whole", "results/s");
  EXPECT_THAT(succeed("runner s.yaml --fresh"), Not(HasSubstr("stored")));
}

TEST_F(Sweep, AChangedFileOptionOrBuildIsNeverAnsweredFromTheStore) {
  succeed("runner s.yaml --set predictions=false");
  for (const char* change :
       {"seed=1", "model.validation=0.3", "split.folds=4", "features.first=3", "dataset.first=50"}) {
    EXPECT_THAT(succeed(fmt::format("runner s.yaml --set predictions=false --set {}", change)),
                Not(HasSubstr("stored")))
        << change;
  }
  write("other-build.py", R"(
import json, shutil
build = bytes.fromhex(json.load(open("results/s/manifest.json"))["build"]["build"])
open("other", "wb").write(open(shutil.which("runner"), "rb").read().replace(build, build[::-1]))
)");
  EXPECT_THAT(succeed("python3 other-build.py && chmod +x other && ./other s.yaml --set predictions=false"),
              Not(HasSubstr("stored")));
  write("cohort.csv", cohort_csv(60, 2));
  EXPECT_THAT(succeed("runner s.yaml --set predictions=false"), Not(HasSubstr("stored")));
}

// OpenBLAS takes its kernel from this variable, as if the machine were another.
constexpr const char* kOnAnOldMachine = "OPENBLAS_CORETYPE=Nehalem ";

TEST_F(Sweep, RunsOfAnotherBlasKernelAreNotReused) {
  succeed(kOnAnOldMachine + std::string("runner s.yaml"));
  if (read("results/s/manifest.json").find("Nehalem") == std::string::npos) GTEST_SKIP() << "needs x86-64";
  EXPECT_THAT(succeed("runner s.yaml"), Not(HasSubstr("stored")));
  EXPECT_THAT(read("results/s/manifest.json"), Not(HasSubstr("Nehalem")));
  EXPECT_THAT(succeed(kOnAnOldMachine + std::string("runner s.yaml")), HasSubstr("60 already stored"));
}

TEST_F(Sweep, RunsOfAnotherInstructionSetAreNotReused) {
  succeed("RUNNER_SIMD= runner s.yaml");
  if (read("results/s/manifest.json").find("AVX3") == std::string::npos) GTEST_SKIP() << "needs AVX-512";
  EXPECT_THAT(succeed("RUNNER_SIMD=avx2 runner s.yaml"), Not(HasSubstr("stored")));
  EXPECT_THAT(read("results/s/manifest.json"), testing::AllOf(HasSubstr("\"AVX2\""), Not(HasSubstr("AVX3"))));
}

TEST_F(Sweep, ShardsOfUnlikeMachinesMergeAndTheManifestListsBoth) {
  succeed(kOnAnOldMachine + std::string("runner s.yaml --shard 1/2 && runner s.yaml --shard 2/2"));
  if (read("results/s/shard-1-of-2/shard.json").find("Nehalem") == std::string::npos)
    GTEST_SKIP() << "needs x86-64";
  for (const std::string out : {"results/s", "results/s/shard-2-of-2"}) {
    EXPECT_THAT(succeed("runner merge results/s/shard-* --out " + out),
                HasSubstr("shard-1-of-2 ran elsewhere; blas"));
    EXPECT_EQ(Json::parse(read(out + "/manifest.json")).at("trained_on").size(), 2);
    EXPECT_THAT(read(out + "/report.html"), HasSubstr("Nehalem"));
  }
  EXPECT_THAT(succeed("runner s.yaml"), Not(HasSubstr("stored")));
  EXPECT_EQ(Json::parse(read("results/s/manifest.json")).at("trained_on").size(), 1);
}

TEST_F(Sweep, ShardsOfOtherDataAreRefused) {
  succeed("runner s.yaml --shard 1/1");
  write("cohort.csv", cohort_csv(60, 2));
  const Outcome outcome = runner("merge results/s/shard-*");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("cannot be merged here; data: .*cohort.csv has changed"));
}

TEST_F(Sweep, OpenBlasWithOpenMpGivesTheSameBytesOnAnyThreadCount) {
  if (shell("ls -d /usr/lib/*/openblas-openmp").status != 0) GTEST_SKIP() << "needs libopenblas0-openmp";
  write("cohort.csv", cohort_csv(500));
  succeed(R"(set -e; export LD_LIBRARY_PATH=$(ls -d /usr/lib/*/openblas-openmp)
    for n in 1 2; do
      OMP_NUM_THREADS=$n runner s.yaml --out $n --set repeats=1 --set save=all \
        --set 'model={type: rbf_network, centres: 150}' --set expect=[]
    done)");
  EXPECT_THAT(read("2/manifest.json"), HasSubstr("USE_OPENMP"));
  expect_same_tables("1", "2");
  EXPECT_TRUE(read("1/models/cell-1.json") == read("2/models/cell-1.json"));
}

TEST_F(Sweep, ASavedModelIsRefittedOnlyIfItsCellOrItsFileChanged) {
  EXPECT_THAT(succeed("runner s.yaml --set save=all"), HasSubstr("s: refitting 3 models to save"));
  const std::string second = read("results/s/models/cell-2.json");
  EXPECT_THAT(succeed("runner s.yaml --set save=all"), Not(HasSubstr("refitting")));
  EXPECT_THAT(succeed("runner s.yaml --set save=all --set 'model.restarts={sweep: [2, 4]}'"),
              HasSubstr("refitting 1 model to"));
  EXPECT_EQ(read("results/s/models/cell-1.json"), second);
  succeed("runner s.yaml --set save=all && sed -i s/height/HEIGHT/ results/s/models/cell-2.json");
  EXPECT_THAT(succeed("runner s.yaml --set save=all"), HasSubstr("refitting 1 model to"));
  EXPECT_EQ(read("results/s/models/cell-2.json"), second);
  EXPECT_THAT(succeed("runner s.yaml --set 'save={best: rmse}'"), Not(HasSubstr("refitting")));
  EXPECT_THAT(succeed("runner s.yaml --set 'save={best: rmse}' --fresh"), HasSubstr("refitting 1 model to"));
  EXPECT_THAT(succeed("runner s.yaml --set 'save={best: rmse}' --set seed=1"), HasSubstr("refitting"));
}

TEST_F(Sweep, ThreeMergedShardsGiveTheSameBytes) {
  succeed("runner s.yaml --out whole && runner s.yaml --shard 1/3 && runner s.yaml --shard 3/3");
  const Outcome early = runner("merge results/s/shard-*");
  EXPECT_EQ(early.status, 2);
  EXPECT_THAT(early.err, HasSubstr("20 of 60 runs are in none of these folders"));
  succeed("runner s.yaml --shard 2/3 && runner merge results/s/shard-*");
  expect_same_tables("whole", "results/s");
  EXPECT_EQ(runner("s.yaml --shard 0/3").status, 2);
}

TEST_F(Sweep, ShardsOfAnEarlierSpecAreNotMerged) {
  succeed(
      "runner s.yaml --shard 1/1 && runner s.yaml --shard 1/2 --set seed=99 && runner s.yaml --shard 2/2 "
      "--set seed=99");
  const Outcome outcome = runner("merge results/s/shard-*");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("shard-1-of-2 are shards of different specs"));
}

TEST_F(Sweep, ThreeMpiRanksGiveTheSameBytes) {
  if (shell("mpirun --version | grep 'Open MPI' && ldd \"$(command -v runner)\" | grep libmpi").status != 0)
    GTEST_SKIP() << "needs a build with Open MPI, and its mpirun";
  const std::string mpirun = open_mpi_launch(3);
  const std::string sweep = "runner s.yaml --set 'model={type: mlp, epochs: {sweep: [200, 300]}}'";
  succeed(sweep + " --out whole");
  EXPECT_THAT(shell(mpirun + "bash -c 'runner s.yaml --out of-$OMPI_COMM_WORLD_RANK'").err,
              HasSubstr("another command than rank 0"));
  succeed(mpirun + sweep);
  expect_same_tables("whole", "results/s");
  EXPECT_THAT(read("results/s/manifest.json"), HasSubstr("\"ranks\": 3"));
  EXPECT_EQ(shell(mpirun + "runner s.yaml --set model=nothing").status, 2);
#ifdef __x86_64__
  succeed(mpirun + "bash -c '[ $PMIX_RANK != 2 ] || export " + kOnAnOldMachine + "; exec runner s.yaml'");
  EXPECT_EQ(Json::parse(read("results/s/manifest.json")).at("trained_on").size(), 2);
#endif
}

TEST_F(Sweep, RerunSaysWhetherTheResultsAgreeAndWhatChanged) {
  succeed("runner s.yaml --set seed=5 && rm s.yaml");
  const Outcome same = shell("cd / && runner rerun \"$OLDPWD\"/results/s");
  EXPECT_EQ(same.status, 0) << same.err;
  EXPECT_THAT(same.out, HasSubstr("agree, byte for byte"));
  succeed("cut -d, -f1,2,4 results/s/summary.csv > fewer && mv fewer results/s/summary.csv");
  EXPECT_THAT(runner("rerun results/s").out, HasSubstr("agree to six digits"));
  write("cohort.csv", cohort_csv(60, 2));
  const Outcome changed = runner("rerun results/s");
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out,
              testing::AllOf(HasSubstr("The results differ"), HasSubstr("cohort.csv has changed")));
}

}  // namespace
}  // namespace moviola::test

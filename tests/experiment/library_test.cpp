#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <moviola.hpp>
#include <thread>

#include "experiment/experiment.hpp"
#include "support/cohort.hpp"
#include "support/workspace.hpp"

extern "C" int openblas_get_num_threads();

namespace moviola::test {
namespace {

using testing::HasSubstr;

std::ptrdiff_t threads_of_this_process() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

class Library : public testing::Test, public Workspace {
 protected:
  Library() { write("cohort.csv", cohort_csv(60)); }

  [[nodiscard]] SpecSources spec(const std::string& keys) const {
    return spec_text(kCohortSpec + keys, path("s.yaml"));
  }
};

/// Predicts as `mean` does. With at least `from_rows` rows, it first waits to be cancelled.
class Waiting : public Model {
 public:
  explicit Waiting(Parameters& parameters)
      : from_rows_(parameters.integer("from_rows", 0, Range::at_least(0), "")) {}
  [[nodiscard]] Traits traits() const override { return {}; }
  [[nodiscard]] Fit fit(const Samples& samples, Random random) const override {
    for (int turn = 0; samples.x.n_rows >= from_rows_; ++turn) {
      if (turn == 10'000) {
        ADD_FAILURE() << "the fit was never cancelled";
        throw Cancelled("gave up");
      }
      stop_if_requested(samples.stop);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return models().make(yaml("mean"))->fit(samples, random);
  }

  static void enlist() {
    if (models().contains("waiting")) return;
    models().add(
        {"waiting", "", [](Parameters& parameters) { return std::make_shared<Waiting>(parameters); }});
  }

 private:
  arma::uword from_rows_;
};

TEST_F(Library, GivesTheRunnersResultsTwiceInOneProcessAndLeavesNoTrace) {
  const std::string keys = "model: {sweep: [mean, linear]}\nsave: all\n";
  write("file.yaml", kCohortSpec + keys);
  ASSERT_EQ(runner("file.yaml --out cli").status, 0);
  const int blas_threads = openblas_get_num_threads();
  const auto threads = threads_of_this_process();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const Results first = run_experiment(spec(keys), {.folder = path("text"), .jobs = 3});
  const Results second = run_experiment(spec_file(path("file.yaml")), {.folder = path("file"), .jobs = 1});
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(first.means, second.means);
  EXPECT_EQ(first.cell_name(first.best_cell()), "model=linear");
  EXPECT_EQ(read("text/runs.csv"), read("cli/runs.csv"));
  EXPECT_EQ(read("file/runs.csv"), read("cli/runs.csv"));
  EXPECT_EQ(openblas_get_num_threads(), blas_threads);
  // A joined thread may be listed for a moment longer.
  for (int tries = 0; tries < 1000 && threads_of_this_process() > threads; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(threads_of_this_process(), threads);
}

TEST_F(Library, ReportsOnTheCallingThreadAndLeavesSignalsAlone) {
  std::vector<RunProgress> reports;
  std::string messages;
  const auto caller = std::this_thread::get_id();
  const auto handler = std::signal(SIGINT, SIG_DFL);
  RunOptions options{.folder = path("out"), .jobs = 2};
  options.on_progress = [&](const RunProgress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(std::signal(SIGINT, SIG_DFL), SIG_DFL);
    reports.push_back(progress);
  };
  options.on_message = [&](const std::string& message) { messages += message; };
  run_experiment(spec("model: linear\nrepeats: 2\nsave: all\n"), options);
  std::signal(SIGINT, handler);
  const auto reported = [&](RunProgress::Stage stage, std::size_t done, std::size_t total) {
    return std::ranges::any_of(reports, [&](const RunProgress& progress) {
      return progress.stage == stage && progress.done == done && progress.total == total;
    });
  };
  EXPECT_TRUE(reported(RunProgress::Stage::training, 10, 10));
  EXPECT_TRUE(reported(RunProgress::Stage::refitting, 0, 1));
  EXPECT_THAT(messages, HasSubstr("s: 10 runs to train"));
}

TEST_F(Library, AStopEndsTheFitsAndKeepsFinishedRuns) {
  Waiting::enlist();
  std::stop_source stop;
  RunOptions options{.folder = path("out"), .jobs = 1, .stop = stop.get_token()};
  options.on_progress = [&](const RunProgress& progress) {
    if (progress.done == 5) stop.request_stop();
  };
  EXPECT_THROW(run_experiment(spec("model: {sweep: [linear, waiting]}\n"), options), Cancelled);
  EXPECT_FALSE(std::filesystem::exists(path("out/summary.csv")));
  std::string messages;
  run_experiment(
      spec("model: linear\n"),
      {.folder = path("out"), .on_message = [&](const std::string& message) { messages += message; }});
  EXPECT_THAT(messages, HasSubstr("0 runs to train, 5 already stored"));
}

TEST_F(Library, AStopReachesTheReader) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(make_plan(spec("model: linear\n"), {.stop = stop.get_token()}), Cancelled);
}

TEST_F(Library, ARefitKeepsReportingAndCanBeStopped) {
  Waiting::enlist();
  std::stop_source stop;
  int reports = 0;
  RunOptions options{.folder = path("out"), .stop = stop.get_token()};
  options.on_progress = [&](const RunProgress& progress) {
    if (progress.stage == RunProgress::Stage::refitting && ++reports == 3) stop.request_stop();
  };
  EXPECT_THROW(run_experiment(spec("model: {type: waiting, from_rows: 60}\nsave: all\n"), options),
               Cancelled);
  EXPECT_GE(reports, 3);
}

TEST_F(Library, WhatACallbackThrowsEndsTheFitsAndComesOut) {
  Waiting::enlist();
  const RunOptions options{.folder = path("out"),
                           .on_progress = [](const RunProgress&) { throw std::range_error(""); }};
  EXPECT_THROW(run_experiment(spec("model: waiting\n"), options), std::range_error);
}

TEST_F(Library, CommandsNeedPermissionInEachCallAndTheirWorkersEndWithIt) {
  shell(R"(cp "$SOURCE"/tests/models/external/stub_worker.py .)");
  const SpecSources outside = spec("model: {type: command, run: [python3, stub_worker.py]}\n");
  for (const char* edit : {"true", "echo '#' >> stub_worker.py"}) {
    shell(edit);
    std::string messages;
    RunOptions options{.folder = path("out"),
                       .on_message = [&](const std::string& text) { messages += text; }};
    EXPECT_THROW(run_experiment(outside, options), InputError);
    options.allow_commands = true;
    EXPECT_EQ(run_experiment(outside, options).cells.at(0).failed_runs, 0);
    EXPECT_THAT(messages, HasSubstr("5 runs to train"));
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child process is left";
  }
}

/// Sends its own process Ctrl-C, and then pays no heed to the request to stop.
class Stubborn : public Model {
 public:
  [[nodiscard]] Traits traits() const override { return {}; }
  [[nodiscard]] Fit fit(const Samples& /*samples*/, Random /*random*/) const override {
    kill(getpid(), SIGINT);
    std::this_thread::sleep_for(std::chrono::seconds(30));
    std::_Exit(99);
  }
};

TEST_F(Library, CtrlCEndsARunnerWhoseModelIgnoresItAndKeepsFinishedRuns) {
  const std::string file = write("s.yaml", std::string(kCohortSpec) + "model: {sweep: [linear, stubborn]}\n");
  const std::string folder = path("out");
  const auto run = [&] {
    models().add({"stubborn", "", [](Parameters&) { return std::make_shared<Stubborn>(); }});
    const std::vector<const char*> arguments{"runner", file.c_str(), "--jobs", "1", "--out", folder.c_str()};
    run_command_line(static_cast<int>(arguments.size()), arguments.data());
  };
  EXPECT_EXIT(run(), testing::KilledBySignal(SIGINT), "interrupted with 5 more runs stored");
  run_experiment(spec("model: linear\n"), {.folder = folder});
  EXPECT_EQ(Json::parse(read("out/manifest.json")).at("runs").at("reused"), 5);
}

TEST_F(Library, AWrongSpecIsAnInputErrorThatNamesThePlace) {
  EXPECT_THAT([&] { run_experiment(spec("model: nothing\n"), {.folder = path("out")}); },
              testing::ThrowsMessage<InputError>(HasSubstr("s.yaml:2:8")));
  EXPECT_FALSE(std::filesystem::exists(path("out")));
}

}  // namespace
}  // namespace moviola::test

#pragma once

#include <gmock/gmock.h>

#include "support/cohort.hpp"
#include "support/workspace.hpp"

namespace moviola::test {

/// A folder with s.yaml: 3 cells of a random model, 4 repeats and 5 folds.
class Sweep : public testing::Test, public Workspace {
 protected:
  Sweep() {
    write("cohort.csv", cohort_csv(60));
    write("s.yaml", std::string(kCohortSpec) +
                        "repeats: 4\npredictions: true\nmodel: {type: lms, restarts: {sweep: [1, 2, 3]}}\n"
                        "expect: [{metric: rmse, below: 10}]\n");
  }

  /// Runs a command that must succeed, and returns its log.
  std::string succeed(const std::string& command) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.err;
  }

  void expect_same_tables(const std::filesystem::path& one, const std::filesystem::path& other) {
    for (const char* file : {"runs.csv", "summary.csv", "checks.csv", "predictions.csv"}) {
      EXPECT_TRUE(read(one / file) == read(other / file)) << file;
    }
  }
};

}  // namespace moviola::test

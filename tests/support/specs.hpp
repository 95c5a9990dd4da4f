#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "support/workspace.hpp"

namespace moviola::test {

/// A header, and then `row(0)` to `row(rows - 1)`.
inline std::string table_text(const std::string& header, int rows,
                              const std::function<std::string(int)>& row) {
  std::string text = header + "\n";
  for (int at = 0; at < rows; ++at) text += row(at) + "\n";
  return text;
}

inline std::vector<double> numbers_in(const std::vector<CsvRow>& rows, const std::string& column) {
  std::vector<double> numbers;
  for (const CsvRow& row : rows) {
    if (!row.at(column).empty()) numbers.push_back(std::stod(row.at(column)));
  }
  return numbers;
}

inline auto are_near(const std::vector<double>& expected, double tolerance = 1e-6) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

/// Runs specs through the command line, each as s.yaml with its results in results/s.
class SpecTest : public testing::Test, public Workspace {
 protected:
  /// What it prints.
  std::string run(const std::string& spec, const std::string& arguments = "") {
    write("s.yaml", spec);
    const Outcome outcome = runner("s.yaml " + arguments);
    EXPECT_EQ(outcome.status, 0) << spec << "\n" << outcome.out << outcome.err;
    return outcome.out;
  }
  /// Why it is refused before training.
  std::string refusal(const std::string& spec) {
    write("s.yaml", spec);
    const Outcome outcome = runner("s.yaml");
    EXPECT_EQ(outcome.status, 2) << spec << "\n" << outcome.out << outcome.err;
    return outcome.err;
  }
  std::vector<double> summary(const std::string& column) {
    return numbers_in(csv("results/s/summary.csv"), column);
  }
  std::vector<double> predictions(const std::string& column = "prediction") {
    return numbers_in(csv("results/s/predictions.csv"), column);
  }
  /// By the first cell's saved model.
  std::vector<double> predicted(const std::string& rows, const std::string& column = "prediction") {
    write("new.csv", rows);
    const Outcome outcome = runner("predict results/s/models/cell-1.json new.csv");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return numbers_in(parse_csv(outcome.out), column);
  }
};

}  // namespace moviola::test

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

class Installed : public testing::Test, public Workspace {
 protected:
  void SetUp() override {
    const Outcome outcome =
        shell(fmt::format("cmake --install '{}' --prefix prefix", runner_path().parent_path().string()));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
};

TEST_F(Installed, EveryConfigComesWithAStudyAndRunsFromAnEmptyFolder) {
  EXPECT_THAT(shell("prefix/bin/runner studies").out, HasSubstr("quiniela"));
  const Outcome outcome = shell(R"(
    set -e
    for study in $(cd "$SOURCE"/experiments && echo */); do prefix/bin/runner studies "${study%/}"; done
    diff -r configs "$SOURCE"/configs
    prefix/bin/runner configs/prueba2.yaml)");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(Installed, CopyingAStudyReplacesNothing) {
  write("configs/prueba3.yaml", "mine");
  EXPECT_EQ(shell("prefix/bin/runner studies quiniela").status, 2);
  EXPECT_EQ(read("configs/prueba3.yaml"), "mine");
  EXPECT_FALSE(std::filesystem::exists(path("configs/prueba2.yaml")));
}

#ifdef __SANITIZE_ADDRESS__
constexpr const char* kExampleFlags = "-fsanitize=address,undefined";
#else
constexpr const char* kExampleFlags = "";
#endif

TEST_F(Installed, AnotherProjectAddsAMetricAndAStepAndRunsASpecByALibraryCall) {
  const Outcome outcome = shell(fmt::format(R"(
    set -e
    example="$SOURCE"/examples/custom-metric
    cmake -S "$example" -B build -G Ninja -DCMAKE_PREFIX_PATH="$PWD"/prefix -DCMAKE_CXX_FLAGS='{}' >&2
    cmake --build build >&2
    sed "s|quantile: 0.9|quantile: 0.5|; s|\.\./|$SOURCE/examples/|" "$example"/winsorized.yaml > median.yaml
    build/my-experiment "$example"/winsorized.yaml
    build/my-experiment median.yaml)",
                                            kExampleFlags));
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("preprocess.1.share=0.05: pinball "));
  EXPECT_THAT(read("results/winsorized/models/best.json"), HasSubstr(R"("type":"winsorize")"));
  const std::vector<CsvRow> cells = csv("results/median/summary.csv");
  EXPECT_NEAR(2 * std::stod(cells.at(1).at("pinball")), std::stod(cells.at(1).at("mae")), 1e-9);
  EXPECT_NE(cells.at(0).at("mae"), cells.at(1).at("mae"));
}

TEST_F(Installed, AnotherProjectFindsTheLibraryAndAddsAModel) {
  const Outcome outcome = shell(fmt::format(R"(
    set -e
    example="$SOURCE"/examples/custom-model
    cmake -S "$example" -B build -G Ninja -DCMAKE_PREFIX_PATH="$PWD"/prefix -DCMAKE_CXX_FLAGS='{}'
    cmake --build build
    build/my-runner "$example"/neighbours.yaml
    build/my-runner predict results/neighbours/models/best.json "$SOURCE"/examples/students.csv > predicted.csv)",
                                            kExampleFlags));
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(read("results/neighbours/models/best.json"), HasSubstr(R"("type":"neighbours")"));
  EXPECT_EQ(csv("predicted.csv").size(), 120);
}

}  // namespace
}  // namespace moviola::test

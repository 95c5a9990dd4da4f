#include "numeric/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>

// The expected figures are from NumPy, SciPy 1.17 (stats.t, ttest_1samp) and statsmodels (multipletests).

namespace moviola::test {
namespace {

const std::vector<double> kTenDifferences{0.12, -0.03, 0.25, 0.08, 0.17, 0.02, 0.11, -0.06, 0.21, 0.09};

TEST(Statistics, QuantilesInterpolateAsNumPyDoes) {
  const std::vector<double> sorted{1, 2, 4, 8, 16};
  EXPECT_NEAR(quantile(sorted, 0.005), 1.02, 1e-14);
  EXPECT_NEAR(quantile(sorted, 0.3), 2.4, 1e-14);
  EXPECT_NEAR(quantile(sorted, 0.995), 15.84, 1e-13);
  EXPECT_EQ(quantile(sorted, 1), 16);
  EXPECT_EQ(quantile(std::vector{3.0}, 0.4), 3);
  EXPECT_TRUE(std::isnan(quantile({}, 0.5)));
}

TEST(Statistics, WithoutOverlapTheTestIsStudents) {
  const PairedTest test = corrected_t_test(kTenDifferences, 0);
  EXPECT_NEAR(test.p, 0.013822254367327792, 1e-12);
  EXPECT_NEAR(test.margin, 0.07123301066887916, 1e-12);
}

TEST(Statistics, OverlapWidensTheInterval) {
  const PairedTest test = corrected_t_test(kTenDifferences, 0.25);
  EXPECT_NEAR(test.mean, 0.096, 1e-15);
  EXPECT_NEAR(test.margin, 0.13326476027567932, 1e-12);
  EXPECT_NEAR(test.p, 0.13762712195537644, 1e-12);
}

TEST(Statistics, DifferencesWithoutAUsableSpreadStillGiveAnAnswer) {
  EXPECT_EQ(corrected_t_test(std::vector{0.0, 0.0, 0.0}, 0.25).p, 1);
  EXPECT_EQ(corrected_t_test(std::vector{2.0, 2.0, 2.0}, 0.25).p, 0);
  EXPECT_EQ(corrected_t_test(std::vector{1e200, -1e200, 1e199}, 0.25).p, 1);
}

TEST(Statistics, HolmCountsTestsNotGivenAsOnes) {
  const auto expected = testing::Pointwise(testing::DoubleNear(1e-15), {0.04, 0.09, 0.09, 0.025});
  EXPECT_THAT(holm_adjusted(std::vector{0.01, 0.04, 0.03, 0.005}, 5), expected);
  EXPECT_THAT(holm_adjusted(std::vector{0.6, 0.7}, 2), testing::ElementsAre(1, 1));
}

}  // namespace
}  // namespace moviola::test

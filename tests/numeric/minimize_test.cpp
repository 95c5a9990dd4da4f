#include "numeric/minimize.hpp"

#include <gtest/gtest.h>

namespace moviola::test {
namespace {

double rosenbrock(std::span<const double> point, std::span<double> gradient) {
  const double valley = point[1] - point[0] * point[0];
  gradient[0] = -400 * point[0] * valley - 2 * (1 - point[0]);
  gradient[1] = 200 * valley;
  return 100 * valley * valley + (1 - point[0]) * (1 - point[0]);
}

TEST(Minimize, FindsTheEndOfRosenbrocksValley) {
  const Minimum minimum = minimize(rosenbrock, {-1.2, 1});
  EXPECT_EQ(minimum.status, Minimum::Status::converged);
  EXPECT_NEAR(minimum.point[0], 1, 1e-6);
  EXPECT_NEAR(minimum.point[1], 1, 1e-6);
}

TEST(Minimize, ReportsItsCap) {
  EXPECT_EQ(minimize(rosenbrock, {-1.2, 1}, {.max_evaluations = 5}).status, Minimum::Status::cap_reached);
}

TEST(Minimize, ReportsAStall) {
  const auto misleading = [](std::span<const double> point, std::span<double> gradient) {
    gradient[0] = -2 * point[0];
    return point[0] * point[0];
  };
  EXPECT_EQ(minimize(misleading, {1}).status, Minimum::Status::stalled);
}

TEST(Minimize, PassesOnAnException) {
  EXPECT_THROW(minimize([](auto, auto) -> double { throw std::domain_error("no"); }, {0}), std::domain_error);
}

}  // namespace
}  // namespace moviola::test

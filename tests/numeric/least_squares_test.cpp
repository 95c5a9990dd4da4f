#include "numeric/regression/least_squares.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace moviola::test {
namespace {

TEST(LeastSquares, ManyRowsSolveThePenalisedNormalEquations) {
  Random random(1);
  arma::mat x(2500, 4);
  x.imbue([&] { return 100 + random.normal(); });
  x.col(3) = x.col(0);
  arma::vec y = x * arma::vec{1, -2, 3, 0};
  y.transform([&](double value) { return value + random.normal(); });
  for (const arma::vec& given : {arma::vec(), arma::linspace(0.5, 1.5, x.n_rows)}) {
    const arma::vec shares = given.empty() ? arma::vec(x.n_rows, arma::fill::ones) : given;
    const arma::mat design = arma::join_rows(x.each_row() - x.row(0), arma::ones(x.n_rows));
    const arma::mat weighted = design.each_col() % shares;
    arma::vec expected =
        arma::solve(weighted.t() * design + arma::diagmat(arma::vec{50, 50, 50, 50, 0}), weighted.t() * y);
    expected[4] -= arma::dot(x.row(0), expected.head(4));

    const LeastSquares problem = LeastSquares::quick({x, y, given});
    EXPECT_EQ(problem.spectrum.rank(), 3);
    EXPECT_TRUE(problem.spectrum.resolves(1e-6));
    EXPECT_LT(arma::abs(problem.weights(50) - expected).max(), 1e-8);
  }
}

}  // namespace
}  // namespace moviola::test

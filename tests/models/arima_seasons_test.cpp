// The filter by seasons, against the Kalman filters, which the other tests hold to R.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "data/fetch/files.hpp"
#include "models/series/likelihood.hpp"
#include "support/paths.hpp"
#include "support/series.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

using arima::Filtered;
using arima::Likelihood;

/// Eleven sets, which is more than a vector holds, with partial autocorrelations of up to this size.
std::vector<std::vector<double>> drawn_coefficients(const arima::Shape& shape, double largest) {
  Random random(1);
  std::vector<std::vector<double>> sets(11, std::vector<double>(shape.terms()));
  for (std::vector<double>& set : sets) {
    for (double& partial : set) partial = random.uniform(-largest, largest);
    arima::partials_to_coefficients(shape, set);
  }
  return sets;
}

void expect_one_likelihood(const Likelihood& likelihood, const arima::Shape& shape,
                           const std::vector<std::vector<double>>& sets, double tolerance) {
  std::vector<Filtered> by_steps(sets.size());
  std::vector<Filtered> by_seasons(sets.size());
  likelihood.filter(shape, sets, by_steps, Likelihood::Method::by_steps);
  likelihood.filter(shape, sets, by_seasons, Likelihood::Method::by_seasons);
  for (std::size_t at = 0; at < sets.size(); ++at) {
    for (const auto field :
         {&Filtered::log_determinant, &Filtered::mean, &Filtered::squares, &Filtered::variance}) {
      EXPECT_NEAR(by_seasons[at].*field, by_steps[at].*field, tolerance * (1 + std::abs(by_steps[at].*field)))
          << testing::PrintToString(sets[at]);
    }
  }
}

TEST(ArimaBySeasons, GivesTheKalmanFiltersLikelihood) {
  constexpr std::size_t kPeriod = 7;
  for (const arima::Differences& differences :
       {arima::Differences{0, 0, kPeriod}, {1, 1, kPeriod}, {2, 1, kPeriod}}) {
    for (const arma::uvec& gaps : {arma::uvec{}, arma::uvec{1, 4, 8, 20, 21, 28, 58}}) {
      arma::vec series = 1000 + drawn_series(60, {0.5}, 0, {}, 1).y;
      series(gaps).fill(kGap);
      for (const bool with_mean : {false, true}) {
        const Likelihood likelihood(series, differences, with_mean, {});
        for (const arima::Shape& shape : {arima::Shape{0, 1, 0, 1, kPeriod},
                                          {0, 0, 2, 0, kPeriod},
                                          {3, 0, 1, 2, kPeriod},
                                          {1, 2, 0, 0, kPeriod},
                                          {9, 2, 1, 1, kPeriod}}) {
          expect_one_likelihood(likelihood, shape, drawn_coefficients(shape, 0.6), 1e-7);
        }
      }
    }
  }
}

TEST(ArimaBySeasons, HoldsAtUnitRootsOrHandsOver) {
  const Likelihood likelihood(drawn_series(900, {0.5}, 0, {}, 1).y, {2, 1, 24}, false, {});
  const arima::Shape shape{1, 3, 1, 1, 24};
  for (const std::vector<double>& set : std::vector<std::vector<double>>{{0.5, -1, 0, 0, 0, -1},
                                                                         {0.5, -2, 1, 0, 0.3, -1},
                                                                         {0.5, -3, 3, -1, 0.3, -1},
                                                                         {0.9, -0.9, 0, 0, 0.9, -0.9},
                                                                         {0.99, 0.5, 0, 0, 0.9, 0.5}}) {
    expect_one_likelihood(likelihood, shape, {set}, 1e-7);
  }
}

// Here the Kalman filter keeps only four digits.
TEST(ArimaBySeasons, KeepsItsDigitsNearTwoUnitRoots) {
  const Json exact = Json::parse(read_file(source_folder() / "tests/oracles/arima_unit_root.json"));
  const Likelihood likelihood(drawn_series(exact["steps"], {}, 0, {}, 1).y, {}, false, {});
  const std::vector<double> coefficients = exact["coefficients"];
  Filtered result;
  likelihood.filter({1, 1, 1, 1, exact["period"]}, {&coefficients, 1}, {&result, 1},
                    Likelihood::Method::by_seasons);
  EXPECT_NEAR(result.variance / exact["variance"].get<double>(), 1, 1e-10);
  EXPECT_NEAR(result.log_determinant, exact["log_determinant"].get<double>(), 1e-7);
}

// The search would take no shortcut if this were refused, and nothing else would tell.
TEST(ArimaBySeasons, TrustsItselfWithOrdinaryCoefficients) {
  std::vector<arima::Process> factors(2);
  factors[0].set({2, 1}, std::vector{0.5, 0.3, -1.0});
  factors[1].set({1, 1}, std::vector{0.4, -0.9});
  const arima::FilledSeries series{values_of(drawn_series(1500, {0.5}, 0, {}, 1).y)};
  Filtered result;
  EXPECT_TRUE(
      arima::filter_by_seasons(series, true, {{&factors[0], 1}, {&factors[1], 1}, 365}, {&result, 1}));
}

TEST(ArimaBySeasons, RecoversAYearOfDaysWithGaps) {
  constexpr arma::uword kYear = 365;
  arma::vec series = drawn_series(6 * kYear, {0.6}, 0, {}, 1).y;
  for (arma::uword day = kYear; day < series.n_elem; ++day) series[day] += 0.5 * series[day - kYear];
  series(arma::regspace<arma::uvec>(100, 200, series.n_elem - 2)).fill(kGap);
  const Fit fit = trained("{type: arima, order: [1, 0, 0], seasonal: [1, 0, 0, 365], constant: false}",
                          series_of(series));
  EXPECT_THAT(fit.figures.at("coefficients"), testing::Pointwise(testing::DoubleNear(0.05), {0.6, 0.5}));
}

}  // namespace
}  // namespace moviola::test

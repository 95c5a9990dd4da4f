#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "support/series.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

Predictions naive_forecast(const std::string& spec, const arma::vec& values, arma::uword steps) {
  return forecast_of(*reloaded(*trained(spec, series_of(values)).model, 0), steps);
}

void expect_naive_variances(const Predictions& forecast, const std::vector<double>& variances) {
  EXPECT_THAT(values_of(arma::square(forecast.sd)), Pointwise(DoubleNear(1e-12), variances));
}

TEST(Naive, RepeatsTheLastValue) {
  const Predictions forecast = naive_forecast("naive", {1, 4, 3}, 3);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(3, 3, 3));
  expect_naive_variances(forecast, {5, 10, 15});
}

TEST(Naive, ForecastsFromOneRowWithoutStandardErrors) {
  const Predictions forecast = naive_forecast("naive", {7}, 2);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(7, 7));
  EXPECT_TRUE(forecast.sd.empty());
}

TEST(Naive, RepeatsTheLastSeason) {
  const Predictions forecast = naive_forecast("{type: naive, season: 3}", {1, 5, 9, 2, 8}, 4);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(9, 2, 8, 9));
  expect_naive_variances(forecast, {5, 5, 5, 10});
}

TEST(Naive, ContinuesTheLineFromTheFirstValueToTheLast) {
  const Predictions forecast = naive_forecast("{type: naive, drift: true}", {1, 4, 5, 7}, 2);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(9, 11));
  expect_naive_variances(forecast, {1 + 1 / 3.0, 2 * (1 + 2 / 3.0)});
}

TEST(Naive, NeverClosesUpAGap) {
  EXPECT_THAT(values_of(naive_forecast("{type: naive, drift: true}", {10, kGap, kGap, 40}, 2).value),
              ElementsAre(50, 60));
  const Predictions forecast = naive_forecast("{type: naive, season: 2}", {1, 5, kGap, 7}, 3);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(1, 7, 1));
  expect_naive_variances(forecast, {8, 4, 12});
}

TEST(Naive, MovesItsOriginWithoutChangingItsParameters) {
  const Fit fit = trained("{type: naive, drift: true}", series_of({1, 4, 5, 7}));
  const Predictions forecast = forecast_of(*fit.model->after({100, kGap}), 1);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(104));
  expect_naive_variances(forecast, {2 * (1 + 2 / 3.0)});
  const Fit seasonal = trained("{type: naive, season: 3}", series_of({1, 2, 3}));
  EXPECT_THAT(values_of(forecast_of(*seasonal.model->after({4})->after({kGap}), 3).value),
              ElementsAre(3, 4, 2));
}

TEST(Naive, ForecastsEachTrainingRowFromThoseBeforeIt) {
  const Samples samples = series_of({1, 4, 5, 7});
  EXPECT_THAT(values_of(trained("{type: naive, drift: true}", samples).one_step_forecasts()),
              ElementsAre(1, 3, 6, 7));
  EXPECT_THAT(values_of(trained("{type: naive, season: 2}", samples).one_step_forecasts()),
              ElementsAre(1, 4, 1, 4));
}

TEST(Naive, SaysWhatItLacks) {
  EXPECT_EQ(training_failure("{type: naive, season: 4}", series_of({1, 2, 3})),
            "naive needs at least 4 rows for its season, but has 3");
  EXPECT_EQ(training_failure("{type: naive, season: 2}", series_of({1, kGap, 3})),
            "naive with season 2 has no value for step 2 of any season");
  EXPECT_THROW(restore_model(Json::parse(R"({"type": "naive", "last": [], "ages": [], "drift": 0,
                                             "drift_error": 0, "sigma": 1})"),
                             0),
               InputError);
}

}  // namespace
}  // namespace moviola::test

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "support/paths.hpp"
#include "support/trained.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using ArimaValues = std::vector<double>;

Samples arima_series(const arma::vec& values) {
  Samples samples;
  samples.x.set_size(values.n_elem, 0);
  samples.y = values;
  return samples;
}

Predictions arima_forecast(const FittedModel& model, arma::uword steps) {
  return model.predict({.x = arma::mat(steps, 0)});
}

ArimaValues arima_listed(const arma::vec& values) { return {values.begin(), values.end()}; }

TEST(Arima, MatchesR) {
  OUTSIDE_FILE_OR_SKIP(oracles, "../oracles.json");
  const Json cases = Json::parse(std::ifstream(oracles)).at("arima").at("cases");
  ASSERT_FALSE(cases.empty());
  for (const Json& oracle : cases) {
    SCOPED_TRACE(oracle.at("series").dump() + oracle.at("order").dump());
    OUTSIDE_FILE_OR_SKIP(file, "series/" + oracle.at("series").get<std::string>() + ".csv");
    ArimaValues values;
    for (const CsvRow& row : Workspace().csv(file)) values.push_back(std::stod(row.at("value")));
    const Fit fit = trained("{type: arima, order: " + oracle.at("order").dump() + "}", arima_series(values));
    // R and statsmodels differ from each other by up to 6e-6, 5e-5 and 2e-3.
    const Json& r = oracle.at("R");
    EXPECT_THAT(fit.figures.at("coefficients"), Pointwise(DoubleNear(5e-5), r.at("coef").get<ArimaValues>()));
    EXPECT_NEAR(fit.figures.at("log_likelihood")[0], r.at("loglik").get<double>(), 1e-4);
    EXPECT_NEAR(fit.figures.at("sigma2")[0] / r.at("sigma2").get<double>(), 1, 1e-5);
    const Predictions forecast = arima_forecast(*fit.model, 5);
    EXPECT_THAT(arima_listed(forecast.value),
                Pointwise(DoubleNear(5e-3), r.at("forecast").get<ArimaValues>()));
    EXPECT_THAT(arima_listed(forecast.sd), Pointwise(DoubleNear(5e-3), r.at("se").get<ArimaValues>()));
  }
}

/// The covariance matrix of so many values of a fitted process, from its response to one shock.
arma::mat arima_covariance(const Json& saved, arma::uword size) {
  const auto ar = saved.at("ar").get<ArimaValues>();
  const auto ma = saved.at("ma").get<ArimaValues>();
  arma::vec response(5000);
  response[0] = 1;
  for (arma::uword step = 1; step < response.n_elem; ++step) {
    if (step <= ma.size()) response[step] = ma[step - 1];
    for (arma::uword lag = 1; lag <= ar.size() && lag <= step; ++lag)
      response[step] += ar[lag - 1] * response[step - lag];
  }
  arma::vec by_lag(size);
  for (arma::uword lag = 0; lag < size; ++lag) {
    by_lag[lag] = arma::dot(response.head(response.n_elem - lag), response.tail(response.n_elem - lag));
  }
  return saved.at("sigma2").get<double>() * arma::toeplitz(by_lag);
}

TEST(Arima, LikelihoodAndForecastsAreThoseOfTheJointNormal) {
  constexpr arma::uword kRows = 70;
  constexpr arma::uword kSteps = 8;
  Samples samples = drawn_series(kRows, {0.5, -0.3}, 0, {0.6}, 4);
  samples.y = 40 + 3 * samples.y;
  for (const std::string order :
       {"[0, 0, 0]", "[3, 0, 0]", "[0, 0, 4]", "[1, 0, 1]", "[4, 0, 1]", "[1, 0, 3]"}) {
    SCOPED_TRACE(order);
    const Fit fit = trained("{type: arima, order: " + order + "}", samples);
    const double mean = fit.figures.at("coefficients").back();
    const arma::mat joint = arima_covariance(fit.model->save(), kRows + kSteps);
    const arma::mat past = joint.submat(0, 0, kRows - 1, kRows - 1);
    const arma::vec solved = arma::solve(past, samples.y - mean);
    const double likelihood =
        -(arma::log_det(2 * arma::datum::pi * past).real() + arma::dot(solved, samples.y - mean)) / 2;
    EXPECT_NEAR(fit.figures.at("log_likelihood")[0], likelihood, 1e-8);
    EXPECT_NEAR(fit.figures.at("aic")[0], 2.0 * (fit.figures.at("coefficients").size() + 1) - 2 * likelihood,
                1e-7);
    EXPECT_NEAR(arma::accu(solved), 0, 1e-9);  // The mean is at its best.
    const arma::vec expected = mean + joint.submat(kRows, 0, kRows + kSteps - 1, kRows - 1) * solved;
    EXPECT_LT(arma::abs(arima_forecast(*fit.model, kSteps).value - expected).max(), 1e-8);
  }
}

TEST(Arima, RecoversASimulatedProcess) {
  const Fit fit =
      trained("{type: arima, order: [2, 1, 2]}", drawn_series(20000, {0.6, -0.3}, 1, {0.4, 0.25}, 1));
  EXPECT_THAT(fit.figures.at("coefficients"), Pointwise(DoubleNear(0.05), {0.6, -0.3, 0.4, 0.25}));
  EXPECT_NEAR(fit.figures.at("sigma2")[0], 1, 0.03);
  EXPECT_EQ(fit.cap_reached, "");
}

TEST(Arima, ReachesTheUnitRootOfAnOverdifferencedSeries) {
  const Fit fit = trained("{type: arima, order: [0, 2, 1]}", drawn_series(500, {}, 0, {}, 1));
  EXPECT_NEAR(fit.figures.at("coefficients")[0], -1, 1e-4);
  EXPECT_EQ(fit.cap_reached, "");
}

TEST(Arima, UndoesDifferencesInForecastsAndTheirErrors) {
  const Fit fit = trained("{type: arima, order: [0, 2, 0]}", arima_series({0, 1, 4, 5, 8}));
  const Predictions forecast = arima_forecast(*fit.model, 3);
  EXPECT_THAT(arima_listed(forecast.value), ElementsAre(11, 14, 17));
  EXPECT_THAT(arima_listed(arma::square(forecast.sd)), Pointwise(DoubleNear(1e-12), {4, 4 * 5, 4 * 14}));
}

TEST(Arima, ChoosesTheDifferencesAndAnOrderNoWorseThanTheTrueOne) {
  for (const int sums : {0, 1, 2}) {
    const Samples samples = drawn_series(400, {0.5, -0.6}, sums, {}, 2);
    const Fit fit = trained("arima", samples);
    EXPECT_EQ(fit.figures.at("order")[1], sums);
    EXPECT_LE(fit.figures.at("aic")[0],
              trained(fmt::format("{{type: arima, order: [2, {}, 0]}}", sums), samples).figures.at("aic")[0]);
  }
}

TEST(Arima, FollowsADrift) {
  Samples samples = drawn_series(100, {}, 1, {}, 3);
  samples.y += 2 * arma::regspace(0, 99);
  for (const std::string spec : {"arima", "{type: arima, order: [0, 1, 0], constant: true}"}) {
    const arma::vec forecast = arima_forecast(*trained(spec, samples).model, 50).value;
    EXPECT_NEAR(forecast[49] - forecast[48], 2, 0.3) << spec;
  }
}

TEST(Arima, ForecastsTheValueOfAConstantSeries) {
  for (const std::string spec :
       {"arima", "{type: arima, order: [2, 0, 1]}", "{type: arima, order: [1, 1, 1]}"}) {
    const Fit fit = trained(spec, arima_series(arma::vec(20, arma::fill::value(0.1))));
    const Predictions forecast = arima_forecast(*reloaded(*fit.model, 0), 3);
    EXPECT_THAT(arima_listed(forecast.value), testing::Each(0.1));
    EXPECT_THAT(arima_listed(forecast.sd), testing::Each(0));
    EXPECT_TRUE(std::isnan(fit.figures.at("log_likelihood")[0]));
  }
}

TEST(Arima, ContinuesASeriesWithoutNoise) {
  const arma::vec steps = arma::regspace(0, 42);
  const auto expect_continued = [](const std::string& spec, const arma::vec& values) {
    const arma::vec forecast = arima_forecast(*trained(spec, arima_series(values.head(40))).model, 3).value;
    EXPECT_LT(arma::abs(forecast - values.tail(3)).max(), 0.01) << spec;
  };
  expect_continued("arima", 0.1 * steps);
  expect_continued("{type: arima, order: [1, 1, 1]}", 0.1 * steps);
  expect_continued("{type: arima, order: [2, 0, 0]}", arma::sin(steps));
  expect_continued("{type: arima, order: [4, 0, 2]}", arma::sin(steps));
}

TEST(Arima, SaysHowManyRowsItNeeds) {
  const Samples five = drawn_series(5, {}, 0, {}, 1);
  EXPECT_EQ(training_failure("{type: arima, order: [4, 0, 0]}", five),
            "arima of order [4, 0, 0] needs at least 7 rows, but has 5");
  EXPECT_EQ(training_failure("arima", five), "");
  EXPECT_THAT(training_failure("{type: arima, order: [1, 1]}", five), HasSubstr("three numbers"));
}

TEST(Arima, ForecastsTheSameOnceSavedAndLoaded) {
  const Fit fit = trained("{type: arima, order: [1, 1, 2]}", drawn_series(60, {0.5}, 1, {0.3}, 1));
  const Predictions loaded = arima_forecast(*reloaded(*fit.model, 0), 6);
  EXPECT_EQ(arima_listed(loaded.value), arima_listed(arima_forecast(*fit.model, 6).value));
  EXPECT_EQ(arima_listed(loaded.sd), arima_listed(arima_forecast(*fit.model, 6).sd));
  Json damaged = fit.model->save();
  damaged["next"] = {1};
  EXPECT_THROW(restore_model(damaged, 0), InputError);
}

}  // namespace
}  // namespace moviola::test

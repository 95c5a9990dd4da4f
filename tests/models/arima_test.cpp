#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "support/paths.hpp"
#include "support/series.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using ArimaValues = std::vector<double>;

/// The tolerances against R are those of its optimiser. The test of the joint normal is the exact one.
void expect_as_in_r(const Predictions& forecast, const Json& r) {
  EXPECT_THAT(values_of(forecast.value), Pointwise(DoubleNear(1e-3), r.at("value").get<ArimaValues>()));
  EXPECT_THAT(values_of(forecast.sd), Pointwise(DoubleNear(1e-3), r.at("sd").get<ArimaValues>()));
}

arma::vec arima_with_gaps(const Json& values) {
  arma::vec series(values.size());
  for (arma::uword step = 0; step < series.n_elem; ++step) {
    series[step] = values[step].is_null() ? kGap : values[step].get<double>();
  }
  return series;
}

TEST(Arima, MatchesR) {
  const Json cases = Json::parse(std::ifstream(source_folder() / "tests/oracles/arima.json"));
  ASSERT_FALSE(cases.empty());
  for (const Json& r : cases) {
    SCOPED_TRACE(r.at("name").dump());
    const Samples samples = series_of(arima_with_gaps(r.at("series")));
    const Fit fit = trained(r.at("spec").get<std::string>(), samples);
    const std::vector<NamedParameter> parameters = fit.parameters();
    ASSERT_EQ(parameters.size(), r.at("names").size());
    for (std::size_t at = 0; at < parameters.size(); ++at) {
      EXPECT_EQ(parameters[at].name, r.at("names")[at].get<std::string>());
      EXPECT_NEAR(parameters[at].value, r.at("values")[at].get<double>(), 5e-5);
      EXPECT_NEAR(parameters[at].standard_error / r.at("standard_errors")[at].get<double>(), 1, 1e-3);
    }
    EXPECT_NEAR(fit.figures.at("log_likelihood")[0], r.at("log_likelihood").get<double>(), 1e-4);
    EXPECT_NEAR(fit.figures.at("sigma2")[0] / r.at("sigma2").get<double>(), 1, 1e-5);
    const arma::uword steps = r.at("forecast").at("value").size();
    expect_as_in_r(forecast_of(*fit.model, steps), r.at("forecast"));
    const FittedModelPtr moved = reloaded(*fit.model, 0)->after(arima_with_gaps(r.at("later")));
    expect_as_in_r(forecast_of(*reloaded(*moved, 0), steps), r.at("after"));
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

void expect_joint_normal(const std::string& options, const Samples& samples) {
  SCOPED_TRACE(options);
  constexpr arma::uword kSteps = 8;
  const Fit fit = trained("{type: arima, " + options + "}", samples);
  const double mean = fit.figures.at("coefficients").back();
  const arma::uvec seen = arma::find_finite(samples.y);
  const arma::uvec ahead = samples.y.n_elem + arma::regspace<arma::uvec>(0, kSteps - 1);
  const arma::mat joint = arima_covariance(fit.model->save(), samples.y.n_elem + kSteps);
  const arma::mat past = joint(seen, seen);
  const arma::mat across = joint(seen, ahead);
  const arma::vec centred = samples.y(seen) - mean;
  const arma::vec solved = arma::solve(past, centred);
  const double likelihood =
      -(arma::log_det(2 * arma::datum::pi * past).real() + arma::dot(solved, centred)) / 2;
  EXPECT_NEAR(fit.figures.at("log_likelihood")[0], likelihood, 1e-8);
  EXPECT_NEAR(fit.figures.at("aic")[0], 2.0 * (fit.figures.at("coefficients").size() + 1) - 2 * likelihood,
              1e-7);
  EXPECT_NEAR(arma::accu(solved), 0, 1e-9);  // The mean is at its best.
  const Predictions forecast = forecast_of(*fit.model, kSteps);
  EXPECT_LT(arma::abs(forecast.value - mean - across.t() * solved).max(), 1e-8);
  const arma::mat uncertainty = joint(ahead, ahead) - across.t() * arma::solve(past, across);
  EXPECT_LT(arma::abs(arma::square(forecast.sd) - uncertainty.diag()).max(), 1e-8);
}

TEST(Arima, LikelihoodAndForecastsAreThoseOfTheJointNormal) {
  const Samples whole = series_of(40 + 3 * drawn_series(70, {0.5, -0.3}, 0, {0.6}, 4).y);
  Samples gappy = series_of(whole.y);
  gappy.y(arma::uvec{1, 9, 10, 11, 12, 13, 14, 30, 68}).fill(kGap);
  for (const std::string options :
       {"order: [0, 0, 0]", "order: [3, 0, 0]", "order: [0, 0, 4]", "order: [1, 0, 1]", "order: [4, 0, 1]",
        "order: [1, 0, 3]", "order: [2, 0, 1], seasonal: [1, 0, 0, 7]",
        "order: [1, 0, 3], seasonal: [0, 0, 2, 3]"}) {
    expect_joint_normal(options, whole);
    expect_joint_normal(options, gappy);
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
  const Fit fit = trained("{type: arima, order: [0, 2, 0]}", series_of({0, 1, 4, 5, 8}));
  const Predictions forecast = forecast_of(*fit.model, 3);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(11, 14, 17));
  EXPECT_THAT(values_of(arma::square(forecast.sd)), Pointwise(DoubleNear(1e-12), {4, 4 * 5, 4 * 14}));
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
    const arma::vec forecast = forecast_of(*trained(spec, samples).model, 50).value;
    EXPECT_NEAR(forecast[49] - forecast[48], 2, 0.3) << spec;
  }
}

TEST(Arima, ForecastsTheValueOfAConstantSeries) {
  for (const std::string spec :
       {"arima", "{type: arima, order: [2, 0, 1]}", "{type: arima, order: [1, 1, 1]}"}) {
    const Fit fit = trained(spec, series_of(arma::vec(20, arma::fill::value(0.1))));
    const Predictions forecast = forecast_of(*reloaded(*fit.model, 0), 3);
    EXPECT_THAT(values_of(forecast.value), testing::Each(0.1));
    EXPECT_THAT(values_of(forecast.sd), testing::Each(0));
    EXPECT_TRUE(std::isnan(fit.figures.at("log_likelihood")[0]));
  }
}

TEST(Arima, ContinuesASeriesWithoutNoise) {
  const arma::vec steps = arma::regspace(0, 42);
  const auto expect_continued = [](const std::string& spec, const arma::vec& values) {
    const arma::vec forecast = forecast_of(*trained(spec, series_of(values.head(40))).model, 3).value;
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
  const Predictions loaded = forecast_of(*reloaded(*fit.model, 0), 6);
  EXPECT_EQ(values_of(loaded.value), values_of(forecast_of(*fit.model, 6).value));
  EXPECT_EQ(values_of(loaded.sd), values_of(forecast_of(*fit.model, 6).sd));
  for (const char* list : {"ar", "ma", "differencing", "last", "state", "covariances"}) {
    Json damaged = fit.model->save();
    damaged[list].erase(0);
    EXPECT_THROW(restore_model(damaged, 0), InputError) << list;
  }
}

TEST(Arima, ForecastsFromAFileOfVersion1) {
  Json saved = Json::parse(
      R"({"type": "arima", "ar": [0.5], "ma": [], "mean": 1, "sigma2": 4, "next": [2], "last": [10]})");
  const Predictions forecast = forecast_of(*restore_model(saved, 0), 2);
  EXPECT_THAT(values_of(forecast.value), ElementsAre(13, 15));
  EXPECT_THAT(values_of(forecast.sd), ElementsAre(2, std::sqrt(13)));
  saved["next"] = {1, 2};
  EXPECT_THROW(restore_model(saved, 0), InputError);
}

TEST(Arima, CanBeCancelled) {
  Samples samples = drawn_series(50, {}, 0, {}, 1);
  std::stop_source source;
  source.request_stop();
  samples.stop = source.get_token();
  EXPECT_THROW(trained("arima", samples), Cancelled);
}

}  // namespace
}  // namespace moviola::test

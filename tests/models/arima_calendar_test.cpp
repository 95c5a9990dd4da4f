// Seasons, gaps and new values.
#include <gmock/gmock.h>

#include "support/series.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

const std::string kArimaWithDrift = "{type: arima, order: [0, 1, 0], constant: true}";
const std::string kArimaAirline = "{type: arima, order: [0, 1, 1], seasonal: [0, 1, 1, 12]}";

/// A rising series with a strong pattern of 12 steps, under noise of size 1.
arma::vec arima_monthly(arma::uword rows) {
  const arma::vec steps = arma::regspace(0, rows - 1);
  return 100 + 0.3 * steps + 8 * arma::sin(steps * arma::datum::pi / 6) +
         drawn_series(rows, {0.3}, 0, {}, 1).y;
}

TEST(ArimaGaps, NeverCloseUpTime) {
  arma::vec line = arma::regspace(10, 10, 160);
  const FittedModelPtr before = trained(kArimaWithDrift, series_of(line.head(13))).model;
  EXPECT_THAT(values_of(forecast_of(*before, 7).value.tail(4)), ElementsAre(170, 180, 190, 200));
  EXPECT_THAT(values_of(forecast_of(*before->after({kGap, kGap, kGap}), 4).value),
              ElementsAre(170, 180, 190, 200));
  line.subvec(11, 14).fill(kGap);
  for (const std::string& spec : {kArimaWithDrift, std::string("arima")}) {
    EXPECT_THAT(values_of(forecast_of(*trained(spec, series_of(line)).model, 4).value),
                Pointwise(DoubleNear(1e-9), {170, 180, 190, 200}))
        << spec;
  }
}

TEST(ArimaGaps, AreAllowedForWhenTheOrderIsChosen) {
  for (const int sums : {0, 1, 2}) {
    Samples samples = drawn_series(300, {0.5, -0.6}, sums, {}, 2);
    samples.y(arma::regspace<arma::uvec>(1, 5, 298)).fill(kGap);
    const Fit fit = trained("arima", samples);
    EXPECT_EQ(fit.figures.at("order")[1], sums);
    EXPECT_NEAR(fit.figures.at("sigma2")[0], 1, 0.2);
    samples = drawn_series(301, {}, sums, {}, 2);
    samples.y(arma::regspace<arma::uvec>(1, 2, 299)).fill(kGap);
    EXPECT_EQ(trained("arima", samples).figures.at("order")[1], sums);
  }
}

TEST(ArimaGaps, GiveTheSameFitAtAnyLevelAndScale) {
  arma::vec series = arima_monthly(60);
  series(arma::uvec{2, 14, 30, 31}).fill(kGap);
  const std::vector<double> expected = trained(kArimaAirline, series_of(series)).figures.at("coefficients");
  for (const arma::vec& moved :
       {arma::vec(1e-140 * series), arma::vec(1e140 * series), arma::vec(1e8 + series)}) {
    EXPECT_THAT(trained(kArimaAirline, series_of(moved)).figures.at("coefficients"),
                Pointwise(DoubleNear(1e-3), expected));
  }
}

TEST(ArimaGaps, DoNotCountAsRows) {
  EXPECT_EQ(training_failure(kArimaWithDrift, series_of({1, kGap, kGap, kGap, 4, 6})),
            "arima of order [0, 1, 0] needs at least 4 rows, but has 3");
}

TEST(ArimaGaps, InEverySeasonRuleOutSeasonalDifferences) {
  Samples samples = series_of(arima_monthly(72));
  samples.y(arma::regspace<arma::uvec>(4, 12, 71)).fill(kGap);
  EXPECT_THAT(training_failure(kArimaAirline, samples), HasSubstr("has a value in too few seasons"));
  EXPECT_EQ(trained("{type: arima, season: 12}", samples).figures.at("seasonal")[1], 0);
}

TEST(ArimaSeasons, AreFoundFromThePeriodAlone) {
  const arma::vec whole = arima_monthly(132);
  arma::vec gappy = whole.head(120);
  gappy(arma::uvec{5, 40, 41, 42, 100, 117}).fill(kGap);
  for (const arma::vec& series : {arma::vec(whole.head(120)), gappy}) {
    const Fit fit = trained("{type: arima, season: 12}", series_of(series));
    EXPECT_EQ(fit.figures.at("seasonal")[1], 1);
    EXPECT_LT(arma::norm(forecast_of(*fit.model, 12).value - whole.tail(12)) / std::sqrt(12), 1.5);
  }
}

TEST(ArimaSeasons, AreNotDifferencedWhereThereAreNone) {
  for (const int sums : {0, 1}) {
    const Fit fit = trained("{type: arima, season: 12}", drawn_series(200, {0.5}, sums, {}, 2));
    EXPECT_EQ(fit.figures.at("seasonal")[1], 0);
    EXPECT_EQ(fit.figures.at("order")[1], sums);
  }
}

TEST(ArimaSeasons, KeepWhateverOrderIsGiven) {
  const Samples samples = series_of(arima_monthly(96));
  EXPECT_THAT(trained("{type: arima, order: [2, 0, 0], season: 12}", samples).figures.at("order"),
              ElementsAre(2, 0, 0));
  EXPECT_THAT(trained("{type: arima, seasonal: [1, 1, 0, 12]}", samples).figures.at("seasonal"),
              ElementsAre(1, 1, 0, 12));
}

TEST(ArimaSeasons, AreChosenOnASeriesOfAnyLength) {
  for (arma::uword rows = 3; rows < 40; ++rows) {
    const Fit fit = trained("{type: arima, season: 12}", series_of(arima_monthly(rows)));
    EXPECT_TRUE(forecast_of(*fit.model, 13).sd.is_finite()) << rows;
  }
}

TEST(ArimaSeasons, RefuseOptionsThatCannotWork) {
  const Samples samples = series_of(arima_monthly(20));
  EXPECT_EQ(training_failure(kArimaAirline, samples),
            "arima of order [0, 1, 1] with seasonal [0, 1, 1, 12] needs at least 26 rows, but has 20");
  EXPECT_THAT(training_failure("{type: arima, seasonal: [0, 1, 1]}", samples), HasSubstr("four numbers"));
  EXPECT_THAT(training_failure("{type: arima, seasonal: [0, 1, 1, 4], season: 4}", samples),
              HasSubstr("not both"));
  EXPECT_THAT(training_failure("{type: arima, seasonal: [3, 0, 0, 365]}", samples),
              HasSubstr("at most 800 steps"));
}

TEST(ArimaOrigin, MovesTheSameInOneStepOrMany) {
  const arma::vec series = arima_monthly(80);
  const FittedModelPtr model = trained(kArimaAirline, series_of(series.head(60))).model;
  arma::vec later = series.tail(20);
  later(arma::uvec{0, 12, 19}).fill(kGap);
  FittedModelPtr stepped = model;
  for (const double value : later) stepped = reloaded(*stepped->after(arma::vec{value}), 0);
  EXPECT_EQ(values_of(forecast_of(*stepped, 14).value),
            values_of(forecast_of(*model->after(later), 14).value));
}

TEST(ArimaOrigin, ForecastsEachTrainingRowFromThoseBeforeIt) {
  const Samples samples = series_of({1, 2, kGap, 8, 9});
  const arma::vec forecasts = trained(kArimaWithDrift, samples).one_step_forecasts();
  EXPECT_THAT(values_of(forecasts), Pointwise(DoubleNear(1e-12), {1, 3, 4, 6, 10}));
}

}  // namespace
}  // namespace moviola::test

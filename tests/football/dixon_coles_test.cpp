#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "football/football.hpp"
#include "models/registry.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// Rows of home team, away team, home goals and away goals, played three days apart.
Samples scored_matches(const arma::mat& rows) {
  Samples samples;
  samples.x.set_size(rows.n_rows, 0);
  samples.y = 1 - arma::sign(rows.col(2) - rows.col(3));
  samples.class_count = 3;
  const auto teams = std::make_shared<const std::vector<std::string>>(
      std::vector<std::string>{"a", "b", "c", "d", "e", "f", "g", "h"});
  samples.named["home"] = {rows.col(0), teams};
  samples.named["away"] = {rows.col(1), teams};
  samples.named["home_goals"].values = rows.col(2);
  samples.named["away_goals"].values = rows.col(3);
  samples.named["date"].values = 3 * arma::regspace(0, static_cast<double>(rows.n_rows) - 1);
  return samples;
}

Samples six_team_league() {
  arma::mat rows(180, 4);
  for (int k = 0; k < 180; ++k) {
    const double home = k % 6;
    const double away = (k % 6 + 1 + k / 6 % 5) % 6;
    rows.row(k) = arma::rowvec{home, away, std::floor((1 + std::sin(k * k)) * (0.9 + 0.2 * home)),
                               std::floor((1 + std::cos(k * k * 1.7)) * (0.7 + 0.15 * away))};
  }
  return scored_matches(rows);
}

Fit dixon_coles_fit(const Samples& samples, const std::string& options = "") {
  register_football();
  return models().make(yaml("{type: dixon_coles, " + options + "}"))->fit(samples, Random(0));
}

// penaltyblog 1.13.1, with weights exp(-0.002 * age), numerical gradients and ftol = 1e-10.
TEST(DixonColes, WithTimeDecayMatchesPenaltyblog) {
  const Samples samples = six_team_league();
  const Fit fit = dixon_coles_fit(samples, "ridge: 0, decay: 0.002");
  EXPECT_EQ(fit.cap_reached, "");
  EXPECT_NEAR(fit.figures.at("log_likelihood")[0], -243.643341, 1e-6);
  const arma::rowvec first = fit.model->predict(samples).probabilities.row(0);
  EXPECT_TRUE(arma::approx_equal(first, arma::rowvec{0.292532, 0.518451, 0.189016}, "absdiff", 2e-5))
      << first;
}

TEST(DixonColes, GivesProbabilitiesAfterAFewMatchesAndForTeamsWithoutHistory) {
  arma::mat every_pair(64, 4);
  for (arma::uword row = 0; row < 64; ++row) {
    every_pair(row, 0) = static_cast<double>(row % 8);
    every_pair(row, 1) = static_cast<double>(row >> 3U);
  }
  const Samples fixtures = scored_matches(every_pair);
  Random random(7);
  for (int trial = 0; trial < 300; ++trial) {
    arma::mat rows(1 + random.below(8), 4);
    const std::size_t most_goals = std::array{1, 2, 2, 5, 150}[trial % 5];
    rows.each_row([&](arma::rowvec& row) {
      const std::size_t home = random.below(6);
      row = arma::conv_to<arma::rowvec>::from(arma::urowvec{
          home, (home + 1 + random.below(5)) % 6, random.below(most_goals), random.below(most_goals)});
    });
    for (const char* penalty : {"ridge: 0", "ridge: 1"}) {
      const Fit fit = dixon_coles_fit(scored_matches(rows), penalty);
      const arma::mat probabilities = fit.model->predict(fixtures).probabilities;
      ASSERT_TRUE(probabilities.is_finite() && probabilities.min() >= 0 && probabilities.max() <= 1) << rows;
      ASSERT_LT(arma::abs(arma::sum(probabilities, 1) - 1).max(), 1e-12) << rows;
      ASSERT_LE(fit.figures.at("log_likelihood")[0], 1e-9) << rows;
    }
  }
}

TEST(DixonColes, IsSavedAndFindsTeamsByName) {
  Samples samples = six_team_league();
  const FittedModelPtr fitted = dixon_coles_fit(samples).model;
  const arma::mat expected = fitted->predict(samples).probabilities;
  for (const char* side : {"home", "away"}) {
    samples.named[side] = {5 - samples.named[side].values,
                           std::make_shared<const std::vector<std::string>>(
                               std::vector<std::string>{"f", "e", "d", "c", "b", "a"})};
  }
  Json saved = Json::parse(fitted->save().dump());
  EXPECT_TRUE(
      arma::approx_equal(restore_model(saved, 0)->predict(samples).probabilities, expected, "absdiff", 0));
  saved.at("defence").erase(0);
  EXPECT_THROW(restore_model(saved, 0), InputError);
}

TEST(DixonColes, ReportsItsCap) {
  EXPECT_EQ(dixon_coles_fit(six_team_league(), "max_evaluations: 3").cap_reached, "max_evaluations reached");
}

TEST(DixonColes, CanBeCancelled) {
  std::stop_source source;
  source.request_stop();
  Samples samples = six_team_league();
  samples.stop = source.get_token();
  EXPECT_THROW(dixon_coles_fit(samples), Cancelled);
}

TEST(DixonColes, RefusesRowsThatAreNotMatches) {
  for (const char* column : {"home", "away_goals", "date"}) {
    Samples samples = six_team_league();
    samples.named[column].values[9] = arma::datum::nan;
    EXPECT_THAT([&] { dixon_coles_fit(samples); },
                testing::ThrowsMessage<FitError>(testing::HasSubstr(column)));
  }
  Samples reversed = six_team_league();
  reversed.y = 2 - reversed.y;
  EXPECT_THAT([&] { dixon_coles_fit(reversed); },
              testing::ThrowsMessage<FitError>(testing::HasSubstr("classes")));
}

}  // namespace
}  // namespace moviola::test

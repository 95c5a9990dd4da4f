#include <fstream>

#include "football/prices.hpp"
#include "matches_fixture.hpp"
#include "support/paths.hpp"
#include "support/specs.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

Json football_oracle() { return Json::parse(std::ifstream(source_folder() / "tests/oracles/football.json")); }

Samples oracle_matches() {
  const Json rows = football_oracle().at("rows");
  arma::mat table(rows.size(), 6);
  for (arma::uword row = 0; row < table.n_rows; ++row)
    table.row(row) = arma::rowvec(rows[row].get<std::vector<double>>());
  Samples samples;
  samples.x = table.cols(0, 1);
  samples.y = 1 - arma::sign(table.col(4) - table.col(5));
  samples.class_count = 3;
  arma::uword column = 2;
  for (const char* name : {"a", "b", "home_goals", "away_goals"})
    samples.named[name].values = table.col(column++);
  return samples;
}

constexpr const char* kPlainPoisson = "{type: poisson_goals, start: [a, b], ridge: 1e-9}";

TEST(PoissonGoals, MatchesStatsmodelsAndIsSaved) {
  const Json oracle = football_oracle();
  const Samples samples = oracle_matches();
  const Fit fit = trained(kPlainPoisson, samples);
  EXPECT_EQ(fit.cap_reached, "");
  EXPECT_NEAR(fit.figures.at("rho")[0], oracle.at("rho").get<double>(), 2e-6);
  Json saved = Json::parse(fit.model->save().dump());
  const Predictions predicted = restore_model(saved, 2)->predict(samples);
  EXPECT_THAT(arma::conv_to<std::vector<double>>::from(predicted.probabilities.row(0)),
              are_near(oracle.at("first_results").get<std::vector<double>>()));
  const std::map<std::string, arma::vec> columns(predicted.extras.begin(), predicted.extras.end());
  for (const auto& item : oracle.at("first_columns").items()) {
    EXPECT_NEAR(columns.at(item.key())[0], item.value().get<double>(), 1e-6) << item.key();
  }
  EXPECT_THROW(restore_model(saved, 3), InputError);
  saved["scores"] = {"0-0"};
  EXPECT_THROW(restore_model(saved, 2), InputError);
}

TEST(PoissonGoals, PredictsTheQuinielasScoresInTheTargetsOrder) {
  Samples samples = oracle_matches();
  const auto capped = [&](const char* name) {
    return arma::vec(arma::clamp(samples.named.at(name).values, 0, 3));
  };
  samples.y = 15 - 4 * capped("home_goals") - capped("away_goals");
  samples.class_count = 16;
  samples.target.levels = football::quiniela_scores();
  std::ranges::reverse(samples.target.levels);
  ASSERT_EQ(samples.target.levels[2], "M-1");
  const Json saved = trained(kPlainPoisson, samples).model->save();
  const arma::mat probabilities = restore_model(saved, 2)->predict(samples).probabilities;
  EXPECT_NEAR(probabilities(0, 2), football_oracle().at("first_many_to_one").get<double>(), 1e-6);
  EXPECT_LT(arma::abs(arma::sum(probabilities, 1) - 1).max(), 1e-12);
}

TEST(PoissonGoals, KeepsToItsStartUnderALargePenaltyAndRefusesABadOne) {
  Samples samples = oracle_matches();
  const Fit fit = trained("{type: poisson_goals, start: [a, b], ridge: 1e12}", samples);
  EXPECT_TRUE(arma::approx_equal(fit.model->predict(samples).extras.at(0).second,
                                 samples.named.at("a").values, "absdiff", 1e-8));
  samples.named["b"].values[3] = 0;
  EXPECT_THAT(training_failure(kPlainPoisson, samples), HasSubstr("column 'b'"));
}

TEST(PoissonGoals, CountsAWeightAsCopiesOfARow) {
  Samples weighted = oracle_matches();
  Samples copied = oracle_matches();
  const arma::uvec rows =
      arma::join_cols(arma::regspace<arma::uvec>(0, 119), arma::regspace<arma::uvec>(0, 59));
  copied.x = arma::mat(copied.x.rows(rows));
  copied.y = arma::vec(copied.y(rows));
  for (auto& entry : copied.named) entry.second.values = arma::vec(entry.second.values(rows));
  weighted.weights = arma::join_cols(2 * arma::ones(60), arma::ones(60)) / 1.5;
  const auto forecast = [&](const Samples& samples) {
    return trained(kPlainPoisson, samples).model->predict(weighted).probabilities;
  };
  EXPECT_TRUE(arma::approx_equal(forecast(weighted), forecast(copied), "absdiff", 1e-6));
}

TEST(Margins, MatchSciPyAndAreSaved) {
  const Json oracle = football_oracle();
  Samples samples;
  samples.x.set_size(1, 0);
  samples.y = {0};
  samples.class_count = 3;
  std::size_t at = 0;
  for (const char* name : {"odds_1", "odds_x", "odds_2"})
    samples.named[name].values = {oracle.at("odds")[at++].get<double>()};
  for (const std::string margin : {"power", "shin"}) {
    const Json saved = trained("{type: odds, margin: " + margin + "}", samples).model->save();
    EXPECT_THAT(
        arma::conv_to<std::vector<double>>::from(restore_model(saved, 0)->predict(samples).probabilities),
        are_near(oracle.at(margin).get<std::vector<double>>(), 1e-10));
  }
}

TEST(Margins, GiveProbabilitiesForAnyOdds) {
  for (const football::Odds& odds : {football::Odds{1, 1, 1}, {1, 30, 1e9}, {4, 5, 6}, {1e9, 1e9, 1e9}}) {
    for (const auto margin : {football::Margin::power, football::Margin::shin}) {
      football::Odds chances = odds;
      football::remove_margin(chances, margin);
      EXPECT_NEAR(chances[0] + chances[1] + chances[2], 1, 1e-12);
      EXPECT_TRUE(chances[0] >= chances[1] && chances[1] >= chances[2] && chances[2] >= 0);
    }
  }
}

TEST(Scores, OfLaLigaBeatTheirFrequencies) {
  OUTSIDE_FILE_OR_SKIP(season, "football-data/SP1_1718.csv");
  const Workspace workspace;
  workspace.write("s.yaml", "{dataset: {type: matches, target: score, path: '" +
                                (season.parent_path() / "SP1_1[5-8]*.csv").string() + R"('},
      split: {type: walk_forward, from: 2017-07-01, every: year}, features: [market, market_tempo], metrics: [log_loss],
      model: {sweep: [frequencies, poisson_goals, dixon_coles]}})");
  const Outcome outcome = workspace.runner("s.yaml --out out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto losses = numbers_in(workspace.csv("out/summary.csv"), "log_loss");
  EXPECT_LT(std::max(losses.at(1), losses.at(2)), losses.at(0) - 0.05);
}

}  // namespace
}  // namespace moviola::test

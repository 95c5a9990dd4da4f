#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "models/registry.hpp"
#include "support/trained.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

Samples mlp_saddle(arma::uword rows, double noise, std::uint64_t seed = 1) {
  return drawn_samples(rows, 3, noise, seed,
                       [](const arma::rowvec& x) { return x[0] * x[1] + std::sin(x[2]); });
}

/// Two classes in the quadrants of the first two inputs, and a third that never occurs.
Samples mlp_quadrants(arma::uword rows, std::uint64_t seed) {
  Samples samples =
      drawn_samples(rows, 3, 0, seed, [](const arma::rowvec& x) { return x[0] * x[1] > 0 ? 2 : 0; });
  samples.class_count = 3;
  return samples;
}

const std::string kMlpByRow =
    "{type: mlp, hidden: [2, 1], activation: logistic, output: logistic, optimizer: sgd, learning_rate: 0.8, "
    "init_range: 1, shuffle: false, schedule: one_at_a_time, ";

Samples mlp_ending_in_one() {
  Samples samples = mlp_saddle(14, 0);
  samples.y = arma::linspace(0, 1, 14);
  return samples;
}

TEST(Mlp, LearnsACurvedSurfaceWithNoOptions) {
  const Samples unseen = mlp_saddle(2000, 0.2, 2);
  for (const auto& [rows, allowed] : {std::pair{500, 0.3}, {20000, 0.215}}) {
    const Fit fit = trained("mlp", mlp_saddle(rows, 0.2));
    EXPECT_LT(prediction_error(*fit.model, unseen), allowed);
    EXPECT_EQ(fit.cap_reached, "");
  }
}

TEST(Mlp, StopsByItselfOnDataWithoutNoise) {
  for (const arma::uword rows : {2, 14, 200}) EXPECT_EQ(trained("mlp", mlp_saddle(rows, 0)).cap_reached, "");
}

TEST(Mlp, StaysNearTheMeanOnAFewRowsOfNoise) {
  const auto noise = [](arma::uword rows, std::uint64_t seed) {
    return drawn_samples(rows, 8, 1, seed, [](const arma::rowvec&) { return 0; });
  };
  const Samples unseen = noise(500, 100);
  double ours = 0;
  double of_the_mean = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    ours += prediction_error(*trained("mlp", noise(14, seed), seed).model, unseen);
    of_the_mean += prediction_error(*trained("mean", noise(14, seed)).model, unseen);
  }
  EXPECT_LT(ours, 1.15 * of_the_mean);
}

TEST(Mlp, KeepsCopiesAndGroupsTogetherWhenItStopsEarly) {
  const Samples noise = drawn_samples(60, 8, 1, 1, [](const arma::rowvec&) { return 0; });
  Samples copies{{.x = arma::repmat(noise.x, 4, 1)}, arma::repmat(noise.y, 4, 1)};
  const auto error = [&](const RowIdentity& identity) {
    copies.identity = identity;
    return prediction_error(*trained("mlp", copies).model, noise);
  };
  Rows origins(240);
  for (std::uint32_t row = 0; row < 240; ++row) origins[row] = row % 60;
  EXPECT_LT(error({}), 0.2);  // It learns the noise by heart.
  EXPECT_GT(error({.source = origins}), 0.6);
  EXPECT_GT(error({.group = origins}), 0.6);
}

TEST(Mlp, StopsByTheLatestRowsAndThenLearnsFromThem) {
  Samples samples = drawn_samples(5000, 1, 0.1, 1, [](const arma::rowvec& x) { return x[0]; });
  samples.identity.time = arma::conv_to<std::vector<double>>::from(arma::regspace(0, 4999));
  samples.y.tail(1000) *= -1;
  const Fit fit = trained("{type: mlp, hidden: []}", samples);
  EXPECT_EQ(fit.figures.at("epochs")[0], 0);
  samples.y.tail(1000) += 5;
  EXPECT_NEAR(trained("{type: mlp, hidden: []}", samples).model->predict({.x = arma::mat(1, 1)}).value[0], 1,
              0.1);
}

TEST(Mlp, GivesTheValueOfAConstantTarget) {
  Samples samples = mlp_saddle(30, 0);
  for (const double value : {0.0, 0.3}) {
    samples.y.fill(value);
    samples.y[3] = value * (1 + 2e-16);
    for (const std::string spec : {"mlp", "{type: mlp, epochs: 20}", "{type: mlp, output: logistic}"}) {
      EXPECT_TRUE(arma::all(reloaded(*trained(spec, samples).model, 3)->predict(samples).value == value))
          << spec;
    }
  }
}

TEST(Mlp, GivesTheConstantInAFoldThatLacksTheOnlyOtherValue) {
  const Workspace workspace;
  std::string table = "x,y\n";
  for (int row = 0; row < 30; ++row) table += fmt::format("{},{}\n", row * 7 % 30 + 0.5, row == 11 ? 2.5 : 0);
  workspace.write("rare.csv", table);
  workspace.write("rare.yaml",
                  "dataset: {path: rare.csv, target: y}\nsplit: kfold\nmodel: mlp\nmetrics: [mae]");
  const Outcome outcome = workspace.runner("rare.yaml --out out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(std::stod(workspace.csv("out/summary.csv").at(0).at("mae")), 0.25);
}

TEST(Mlp, CountsAWeightedRowAsItsCopies) {
  const std::string spec = "{type: mlp, hidden: [4], optimizer: sgd, batch_size: 100, epochs: 50}";
  Samples weighted = mlp_saddle(20, 0.5);
  const Samples copied{{.x = arma::join_cols(weighted.x, weighted.x.head_rows(5))},
                       arma::join_cols(weighted.y, weighted.y.head(5))};
  weighted.weights = arma::join_cols(2 * arma::ones(5), arma::ones(15)) / 1.25;
  const arma::vec expected = trained(spec, copied).model->predict(copied).value;
  EXPECT_LT(arma::abs(trained(spec, weighted).model->predict(copied).value - expected).max(), 1e-12);
}

TEST(Mlp, CanBeCancelled) {
  Samples samples = mlp_ending_in_one();
  std::stop_source source;
  source.request_stop();
  samples.stop = source.get_token();
  EXPECT_THROW(trained("mlp", samples), Cancelled);
  EXPECT_THROW(trained(kMlpByRow + "tolerance: 0.001}", samples), Cancelled);
}

TEST(Mlp, WithoutHiddenLayersFindsTheRidgeSolution) {
  const Samples samples = mlp_saddle(40, 0.1);
  const Fit fit = trained(
      "{type: mlp, hidden: [], optimizer: sgd, learning_rate: 0.2, batch_size: 100, epochs: 300, "
      "weight_decay: 0.5}",
      samples);
  const Fit ridge = trained("{type: linear, ridge: 20}", samples);
  EXPECT_LT(arma::abs(fit.model->predict(samples).value - ridge.model->predict(samples).value).max(), 1e-10);
  EXPECT_EQ(fit.figures.at("epochs")[0], 300);
  EXPECT_EQ(fit.cap_reached, "");
}

TEST(Mlp, SoftmaxClassifies) {
  const std::string spec = "{type: mlp, output: softmax}";
  EXPECT_TRUE(models().make(yaml(spec))->traits().classifies);
  const Samples unseen = mlp_quadrants(1000, 2);
  const arma::mat chances = trained(spec, mlp_quadrants(400, 1)).model->predict(unseen).probabilities;
  ASSERT_EQ(chances.n_cols, 3);
  EXPECT_LT(arma::abs(arma::sum(chances, 1) - 1).max(), 1e-12);
  EXPECT_GT(arma::accu(arma::conv_to<arma::vec>::from(arma::index_max(chances, 1)) == unseen.y), 930);
}

TEST(Mlp, OneAtATimeEndsWhereTheLastDeltaMeetsTheTolerance) {
  const Samples samples = mlp_ending_in_one();
  const Fit fit = trained(kMlpByRow + "tolerance: 0.001}", samples);
  const double output = fit.model->predict(samples).value.back();
  const double delta = output * (1 - output) * (1 - output);
  EXPECT_LT(delta, 0.001);
  EXPECT_GT(delta, 0.00099);
  EXPECT_EQ(fit.cap_reached, "");
}

TEST(Mlp, OneAtATimeKeepsTheFirstWeightsAtAToleranceOfOne) {
  const Json saved = trained(kMlpByRow + "tolerance: 1}", mlp_ending_in_one()).model->save();
  Samples other = mlp_ending_in_one();
  other.y = 1 - other.y;
  EXPECT_EQ(trained(kMlpByRow + "tolerance: 1}", other).model->save(), saved);
  for (const Json& layer : saved.at("layers")) {
    for (const double bias : layer.at("biases")) EXPECT_TRUE(bias != 0 && std::abs(bias) <= 1) << bias;
  }
}

TEST(Mlp, ReportsItsCaps) {
  EXPECT_THAT(trained(kMlpByRow + "max_steps: 3}", mlp_ending_in_one()).cap_reached,
              HasSubstr("max_steps (3)"));
  EXPECT_THAT(trained("{type: mlp, early_stopping: true, epochs: 2}", mlp_saddle(50, 0)).cap_reached,
              HasSubstr("epochs (2)"));
}

TEST(Mlp, NamesADivergingRate) {
  for (const std::string options :
       {"epochs: 1", "epochs: 50", "activation: tanh", "schedule: one_at_a_time"}) {
    EXPECT_THAT(training_failure(fmt::format("{{type: mlp, optimizer: sgd, learning_rate: 5, {}}}", options),
                                 mlp_saddle(200, 0.1)),
                HasSubstr("mlp diverged at learning_rate 5; try a tenth"))
        << options;
  }
}

TEST(Mlp, RefusesOptionsThatCannotWork) {
  const Samples samples = mlp_saddle(10, 0);
  EXPECT_THAT(training_failure("{type: mlp, tolerance: 0.1}", samples),
              HasSubstr("'tolerance' needs 'schedule: one_at_a_time'"));
  EXPECT_THAT(training_failure("{type: mlp, epochs: 9, patience: 3}", samples),
              HasSubstr("'patience' needs 'early_stopping: true'"));
  EXPECT_THAT(training_failure("{type: mlp, hidden: [1000000, 1000000]}", samples), HasSubstr("mlp"));
  EXPECT_THAT(training_failure("mlp", mlp_saddle(1, 0)), HasSubstr("needs 2 rows"));
}

TEST(Mlp, PredictsTheSameOnceSavedAndLoadedAndRowByRow) {
  const Samples samples = mlp_saddle(45, 0.1);
  const Fit fit =
      trained("{type: mlp, hidden: [11, 5], activation: tanh, output: logistic, epochs: 3}", samples);
  const arma::vec expected = fit.model->predict(samples).value;
  const FittedModelPtr loaded = reloaded(*fit.model, 3);
  for (arma::uword row = 0; row < 45; ++row) {
    EXPECT_EQ(loaded->predict({.x = samples.x.row(row)}).value[0], expected[row]);
  }
}

TEST(Mlp, ClassifiesLabelsUnlessItsOutputIsGiven) {
  const Workspace workspace;
  std::string table = "x,grade\n";
  for (int row = 0; row < 60; ++row) table += fmt::format("{},{}\n", row * 7 % 60, 1 + row * 7 % 60 / 20);
  workspace.write("t.csv", table);
  workspace.write("s.yaml",
                  "dataset: {path: t.csv, target: grade}\nmodel: {type: mlp, epochs: 2}\nsave: all");
  for (const auto& [keys, output] :
       {std::pair{"", "linear"},
        {"--set 'dataset.classes=[1, 2, 3]'", "softmax"},
        {"--set 'dataset.classes=[1, 2, 3]' --set model.output=linear", "linear"},
        {"--set 'dataset.map={grade: {1: low, 2: high, 3: high}}'", "softmax"}}) {
    const Outcome outcome = workspace.runner(std::string("s.yaml ") + keys);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(Json::parse(workspace.read("results/s/models/cell-1.json"))["model"]["output"], output) << keys;
  }
}

TEST(Mlp, RefusesADamagedSavedModel) {
  const Json saved = trained("{type: mlp, hidden: [2], epochs: 1}", mlp_saddle(9, 0)).model->save();
  EXPECT_THROW(restore_model(saved, 4), InputError);
  for (const char* patch :
       {R"([{"op": "remove", "path": "/layers/1"}])", R"([{"op": "remove", "path": "/layers/0/biases/0"}])",
        R"([{"op": "replace", "path": "/layers", "value": []}])",
        R"([{"op": "replace", "path": "/activation", "value": "gelu"}])"}) {
    EXPECT_THROW(restore_model(saved.patch(Json::parse(patch)), 3), InputError) << patch;
  }
}

}  // namespace
}  // namespace moviola::test

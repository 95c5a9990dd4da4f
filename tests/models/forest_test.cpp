#include <fmt/format.h>
#include <gmock/gmock.h>

#include "models/registry.hpp"
#include "support/workspace.hpp"
#include "tree_cases.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

double out_of_bag_error(const std::string& spec, const Samples& samples) {
  return trained(spec, samples).figures.at("out_of_bag_error").at(0);
}

Samples pure_noise(arma::uword rows, arma::uword inputs, std::uint64_t seed) {
  return drawn_samples(rows, inputs, 1, seed, [](const arma::rowvec&) { return 0; });
}

TEST(Tree, IsScikitLearnsWithWeightsAndPruning) {
  for (const std::string target : {"number", "label"}) {
    Samples samples = tree_table(target);
    samples.weights = vector_from_json(tree_oracle().at("weights"));
    const Json& expected = tree_oracle().at("trees").at(target);
    const Fit fit = trained("{type: tree, min_leaf: 8, complexity: 0.01, smoothing: 0}", samples);
    EXPECT_EQ(fit.figures.at("leaves").at(0), expected.at("leaves").get<double>());
    const arma::vec obtained = outputs(*fit.model, samples).col(target == "label" ? 1 : 0);
    EXPECT_LT(arma::abs(obtained - vector_from_json(expected.at("predictions"))).max(), 1e-7) << target;
  }
}

TEST(Tree, PrunesItselfToTheStepsThatAreThere) {
  const auto steps = [](const arma::rowvec& x) { return x[0] < 0 ? 0 : x[1] < 0 ? 3 : 6; };
  EXPECT_EQ(trained("tree", drawn_samples(400, 4, 1, 1, steps)).figures.at("leaves").at(0), 3);
  EXPECT_EQ(trained("tree", pure_noise(400, 4, 1)).figures.at("leaves").at(0), 1);
  EXPECT_EQ(trained("{type: tree, max_depth: 3, min_leaf: 1, complexity: 0}", tree_table("number"))
                .figures.at("leaves")
                .at(0),
            8);
}

TEST(Tree, SplitsValuesThatAreOneBitApart) {
  Samples samples;
  samples.x = arma::vec{-1e308, 1, std::nextafter(1.0, 2), 1e308};
  samples.y = {1, 2, 3, 4};
  for (const char* spec :
       {"{type: tree, min_leaf: 1, complexity: 0}", "{type: random_forest, extra_trees: true, trees: 4}"}) {
    EXPECT_EQ(prediction_error(*trained(spec, samples).model, samples), 0) << spec;
  }
}

/// One category, whose odd levels are 1 and even ones 0. Level 6 does not occur.
Samples alternating_levels() {
  Samples samples;
  samples.x = arma::vec{0, 0, 1, 2, 2, 3, 4, 4, 5};
  samples.y = {0, 0, 1, 0, 0, 1, 0, 0, 1};
  samples.columns = {{.name = "club", .levels = {"a", "b", "c", "d", "e", "f", "g"}}};
  return samples;
}

TEST(Tree, DividesLevelsInOneSplitAndSendsNewOnesWithMostRows) {
  const Samples samples = alternating_levels();
  const FittedModelPtr model =
      reloaded(*trained("{type: tree, max_depth: 1, complexity: 0}", samples).model, 1);
  EXPECT_EQ(prediction_error(*model, samples), 0);
  EXPECT_THAT(model->predict({.x = arma::vec{6, arma::datum::nan}}).value, testing::Each(0));
}

TEST(Tree, LearnsWhichSideMissingValuesBelongTo) {
  const double gap = arma::datum::nan;
  Samples samples;
  samples.x = arma::vec{1, 2, 3, 4, gap, gap};
  for (const arma::vec& y : {arma::vec{0, 1, 1, 1, 0, 0}, {0, 0, 0, 1, 1, 1}, {0, 0, 0, 0, 1, 1}}) {
    samples.y = y;
    for (const bool category : {false, true}) {
      samples.columns = {{.levels = std::vector<std::string>(category ? 5 : 0)}};
      for (const char* spec : {"{type: tree, min_leaf: 1, max_depth: 1, complexity: 0}",
                               "{type: random_forest, extra_trees: true, trees: 8}"}) {
        EXPECT_EQ(prediction_error(*reloaded(*trained(spec, samples).model, 1), samples), 0) << spec << y.t();
      }
    }
  }
}

TEST(RandomForest, ErrsAsScikitLearnAndRangerDo) {
  const int seeds = tree_oracle().at("seeds");
  for (const std::string kind : {"forests", "extra_trees"}) {
    for (const std::string target : {"number", "label"}) {
      const Samples train = tree_table(target);
      const Samples test = tree_table(target, true);
      std::map<std::string, arma::running_stat<double>> ours;
      for (int seed = 0; seed < seeds; ++seed) {
        const Fit fit = trained(
            fmt::format(
                "{{type: random_forest, trees: 50, inputs_per_split: 2, calibrate: false, extra_trees: {}}}",
                kind == "extra_trees"),
            train, seed);
        ours["test"](squared_error(*fit.model, test));
        if (kind == "forests") ours["out_of_bag"](fit.figures.at("out_of_bag_error").at(0));
      }
      for (const auto& peer : tree_oracle().at(kind).at(target).items()) {
        for (const auto& [figure, own] : ours) {
          const Json& theirs = peer.value().at(figure);
          const double standard_error =
              std::hypot(theirs.at("sd").get<double>(), own.stddev()) / std::sqrt(seeds);
          EXPECT_NEAR(own.mean(), theirs.at("mean").get<double>(), 3 * standard_error)
              << kind << " " << target << " " << peer.key() << " " << figure;
        }
      }
    }
  }
}

TEST(RandomForest, CopiesAndGroupsDoNotFlatterTheOutOfBagError) {
  const Samples once = pure_noise(100, 3, 1);
  Samples samples;
  samples.x = arma::repmat(once.x, 4, 1);
  samples.y = arma::repmat(once.y, 4, 1);
  Rows units(400);
  for (std::uint32_t row = 0; row < units.size(); ++row) units[row] = row % 100;
  EXPECT_LT(out_of_bag_error("random_forest", samples), 0.1);
  for (const RowIdentity& identity : {RowIdentity{.source = units}, {.group = units}}) {
    samples.identity = identity;
    EXPECT_GT(out_of_bag_error("random_forest", samples), arma::var(once.y));
    EXPECT_GT(out_of_bag_error("{type: random_forest, extra_trees: true, row_share: 0.7}", samples),
              arma::var(once.y));
  }
}

TEST(RandomForest, RowsInTimeOrderAreNotPredictedFromLaterOnes) {
  Samples samples;
  samples.x = samples.y = arma::regspace(1, 100);
  EXPECT_LT(out_of_bag_error("random_forest", samples), 1);
  samples.identity.time.assign(samples.y.begin(), samples.y.end());
  // No tree can predict above 80, so the last 20 rows are out by at least 1 to 20.
  EXPECT_GT(out_of_bag_error("random_forest", samples), 21 * 41 / 6.0);
  EXPECT_LT(prediction_error(*trained("random_forest", samples).model, samples), 1);
}

TEST(RandomForest, OffersItsErrorToTuningOnlyIfItLeavesRowsOut) {
  EXPECT_EQ(models().make(yaml("random_forest"))->traits().held_out_error, "out_of_bag_error");
  EXPECT_EQ(models().make(yaml("{type: random_forest, extra_trees: true}"))->traits().held_out_error, "");
}

TEST(RandomForest, CalibrationLowersTheLogLoss) {
  const Samples train = tree_table("label");
  const Samples test = tree_table("label", true);
  for (const bool extra : {false, true}) {
    const auto loss = [&](bool calibrate) {
      const std::string spec =
          fmt::format("{{type: random_forest, extra_trees: {}, calibrate: {}}}", extra, calibrate);
      return mean_log_loss(*trained(spec, train).model, test);
    };
    EXPECT_LT(loss(true), 0.95 * loss(false)) << extra;
  }
}

TEST(RandomForest, RefusesAForestThatWouldNotFitInMemory) {
  EXPECT_THAT(training_failure("{type: random_forest, trees: 100000000}", tree_table("number")),
              HasSubstr("min_leaf"));
}

class EveryTreeModel : public testing::TestWithParam<std::string> {};

TEST_P(EveryTreeModel, PredictsTheSameAfterSavingAndForOneRowAlone) {
  for (const std::string target : {"number", "label"}) {
    Samples train = tree_table(target);
    train.x.col(0).head(30).fill(arma::datum::nan);
    const FittedModelPtr model = trained(GetParam(), train).model;
    const arma::mat expected = outputs(*model, train);
    EXPECT_TRUE(arma::approx_equal(outputs(*reloaded(*model, 6), train), expected, "absdiff", 0));
    train.x = train.x.row(17).eval();
    EXPECT_TRUE(arma::approx_equal(outputs(*model, train), expected.row(17), "absdiff", 0));
  }
}

TEST_P(EveryTreeModel, GivesAboutTheClassesSharesOnRandomLabels) {
  const auto labelled = [](arma::uword rows, std::uint64_t seed) {
    Samples samples = pure_noise(rows, 5, seed);
    samples.y.transform([](double value) { return value > 0.8416 ? 1 : 0; });  // One in five.
    samples.class_count = 2;
    return samples;
  };
  const Samples test = labelled(2000, 2);
  const double share = arma::mean(test.y);
  const double chance = -share * std::log(share) - (1 - share) * std::log(1 - share);
  EXPECT_NEAR(mean_log_loss(*trained(GetParam(), labelled(500, 1)).model, test), chance, 0.03 * chance);
}

TEST_P(EveryTreeModel, FollowsTheHeavierRows) {
  Samples samples;
  samples.x = arma::repelem(arma::vec{0, 1}, 200, 1);
  samples.y = samples.x + 10 * arma::repmat(arma::vec{0, 1}, 200, 1);
  samples.weights = arma::repmat(arma::vec{0.2, 1.8}, 200, 1);
  EXPECT_NEAR(arma::mean(trained(GetParam(), samples).model->predict(samples).value), 9.5, 0.1);
}

TEST_P(EveryTreeModel, CopesWithNoInputsAnAbsentClassAndAConstantTarget) {
  Samples samples = tree_table("label");
  samples.class_count = 4;
  const arma::mat probabilities = outputs(*trained(GetParam(), samples).model, samples);
  EXPECT_GT(probabilities.min(), 0);
  EXPECT_LT(arma::mean(probabilities.col(3)), 0.01);
  samples = tree_table("number");
  samples.y.fill(0.1);
  EXPECT_LT(prediction_error(*trained(GetParam(), samples).model, samples), 1e-12);
  samples = tree_table("number");
  samples.x.set_size(samples.y.n_elem, 0);
  EXPECT_NEAR(outputs(*trained(GetParam(), samples).model, samples)[0], arma::mean(samples.y), 0.1);
}

TEST_P(EveryTreeModel, StopsOnRequest) {
  Samples samples = tree_table("number");
  std::stop_source source;
  samples.stop = source.get_token();
  source.request_stop();
  EXPECT_THROW(trained(GetParam(), samples), Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Trees, EveryTreeModel,
                         testing::Values("tree", "random_forest", "{type: random_forest, extra_trees: true}",
                                         "gradient_boosting"));

TEST(SavedTrees, ADamagedTreeIsRefused) {
  const auto restore = [](const std::string& codes, const std::string& values) {
    return restore_model(
        Json::parse(fmt::format(
            R"({{"type":"tree","class_count":0,"trees":[{{"codes":[{}],"values":[{}]}}]}})", codes, values)),
        2);
  };
  EXPECT_THAT(restore("4,-1,-1", "0.5,7,8")->predict({.x = {{9, 0}, {0, 9}}}).value,
              testing::ElementsAre(7, 8));
  EXPECT_THROW(restore("", ""), InputError);
  EXPECT_THROW(restore("4,-1", "0,0"), InputError);
  EXPECT_THROW(restore("4,-1,-1", "0,0"), InputError);
  for (const char* codes : {"8,-1,-1", "4,-3,-1", "4,-1,-2", "6,-1,-1", "-1,-1,-1", "4,4,-1"}) {
    EXPECT_THROW(restore(codes, "0,0,0"), InputError) << codes;
  }
}

}  // namespace
}  // namespace moviola::test

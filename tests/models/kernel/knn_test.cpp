#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernel_cases.hpp"
#include "models/kernel/neighbours/neighbour_index.hpp"

namespace moviola::test {
namespace {

TEST(Knn, MatchesTheReference) {
  const KernelOracle oracle;
  for (const Json& expected : oracle.values["knn"]) {
    const std::string model = "{type: knn, smoothing: 0, " + expected["options"].get<std::string>() + "}";
    EXPECT_LT(KernelOracle::gap(trained(model, oracle.samples("y")).model->predict(oracle.fresh).value,
                                expected["values"]),
              1e-12)
        << model;
    EXPECT_LT(arma::abs(trained(model, oracle.samples("three")).model->predict(oracle.fresh).probabilities -
                        matrix_from_json(expected["shares"], 3))
                  .max(),
              1e-12)
        << model;
  }
}

// Whole numbers make many ties, and distances without rounding.
TEST(NeighbourIndex, FindsWhatSortingAllDistancesFinds) {
  for (const arma::uword inputs : {1, 3, 20}) {
    Random random(inputs);
    const arma::mat x = arma::mat(1003, inputs).imbue([&] { return random.below(8); });
    const arma::mat queries = arma::mat(70, inputs).imbue([&] { return random.below(10); });
    for (const arma::uword count : {1, 33, 1003}) {
      const Neighbours found = NeighbourIndex(x).search(queries, count);
      for (arma::uword query = 0; query < 70; query += 3) {
        const arma::vec distances = arma::sum(arma::square(x.each_row() - queries.row(query)), 1);
        const arma::uvec order = arma::stable_sort_index(distances);
        for (arma::uword rank = 0; rank < count; ++rank) ASSERT_EQ(found.rows(query, rank), order[rank]);
      }
    }
  }
}

TEST(Knn, TiesDoNotFavourTheTopOfASortedTable) {
  Samples samples;
  samples.x.zeros(1000, 1);
  samples.y = arma::linspace(0, 1, 1000);
  EXPECT_NEAR(
      trained("{type: knn, neighbours: 100}", samples).model->predict({.x = arma::zeros(1, 1)}).value[0], 0.5,
      0.1);
}

TEST(Knn, WeighsRowsAndSmoothsVotesByTheClassesShares) {
  Samples samples;
  samples.x = arma::vec{0, 1, 5, 6};
  samples.y = {0, 1, 2, 2};
  samples.class_count = 3;
  const auto shares = [&](const std::string& options) {
    return trained("{type: knn, neighbours: 2, " + options + "}", samples)
        .model->predict({.x = arma::zeros(1, 1)})
        .probabilities;
  };
  EXPECT_TRUE(
      arma::approx_equal(shares("smoothing: 1"), arma::rowvec{1.25, 1.25, 0.5} / 3, "absdiff", 1e-12));
  EXPECT_THAT(shares("smoothing: 0, weighting: distance"), testing::ElementsAre(1, 0, 0));
  samples.weights = {0.5, 1.5, 1, 1};
  EXPECT_THAT(shares("smoothing: 0"), testing::ElementsAre(0.25, 0.75, 0));
  EXPECT_THAT(training_failure("{type: knn, neighbours: 5}", samples),
              testing::HasSubstr("at least 5 training rows"));
}

TEST(Knn, ChoosesMoreNeighboursForMoreNoiseAndIsNotFooledByCopies) {
  const auto chosen = [](const Samples& samples) {
    return trained("knn", samples).figures.at("neighbours_used")[0];
  };
  EXPECT_LE(chosen(noisy_sinc(400, 0, 1)), 3);
  Samples noisy = noisy_sinc(400, 0.5, 1);
  EXPECT_GE(chosen(noisy), 13);
  noisy.x = arma::repmat(noisy.x, 3, 1);
  noisy.y = arma::repmat(noisy.y, 3, 1);
  for (arma::uword row = 0; row < 1200; ++row) noisy.identity.source.push_back(row % 400);
  EXPECT_GE(chosen(noisy), 13);
}

TEST(Knn, SharedSearchesGiveTheSameBitsAndKeepTrainingSetsApart) {
  Samples fresh = noisy_sinc(100, 0, 3);
  fresh.memo = Memo(1 << 24);
  for (const std::uint64_t seed : {1, 2}) {
    Samples samples = noisy_sinc(300, 0.1, seed);
    samples.memo = Memo(1 << 24);
    for (const int neighbours : {40, 3, 32, 33, 1}) {
      const std::string model = fmt::format("{{type: knn, neighbours: {}}}", neighbours);
      EXPECT_TRUE(arma::all(trained(model, samples).model->predict(fresh).value ==
                            trained(model, noisy_sinc(300, 0.1, seed)).model->predict({.x = fresh.x}).value));
    }
  }
}

}  // namespace
}  // namespace moviola::test

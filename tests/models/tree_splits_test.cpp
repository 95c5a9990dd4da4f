#include <fmt/format.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "tree_cases.hpp"

namespace moviola::test {
namespace {

/// A column for a number, or the indicator of each class.
arma::mat indicators_of(const Samples& samples) {
  if (samples.class_count == 0) return samples.y;
  arma::mat indicators(samples.y.n_elem, samples.class_count, arma::fill::zeros);
  for (arma::uword row = 0; row < samples.y.n_elem; ++row) {
    indicators(row, static_cast<arma::uword>(samples.y[row])) = 1;
  }
  return indicators;
}

/// The weighted squared error left by the best of all splits, by sorting each input.
double least_error_after_a_split(const Samples& samples, double min_leaf) {
  const arma::mat targets = indicators_of(samples);
  // A side's sums: of the weighted targets, then of the weights and of the rows.
  const arma::mat terms =
      arma::join_rows(targets.each_col() % samples.weights, samples.weights, arma::ones(targets.n_rows)).t();
  const arma::vec all = arma::sum(terms, 1);
  const auto explained = [&](const arma::vec& side) {
    return arma::accu(arma::square(side.head(targets.n_cols))) / side[targets.n_cols];
  };
  double most = explained(all);
  for (arma::uword input = 0; input < samples.x.n_cols; ++input) {
    for (const double gap : {-arma::datum::inf, arma::datum::inf}) {
      const arma::vec values = samples.x.col(input).eval().replace(arma::datum::nan, gap);
      const arma::uvec order = arma::sort_index(values);
      arma::vec left(all.n_elem, arma::fill::zeros);
      for (arma::uword at = 0; at + 1 < order.n_elem; ++at) {
        left += terms.col(order[at]);
        if (values[order[at]] == values[order[at + 1]]) continue;
        if (std::min(left.back(), all.back() - left.back()) < min_leaf) continue;
        most = std::max(most, explained(left) + explained(all - left));
      }
    }
  }
  return arma::dot(samples.weights, arma::sum(arma::square(targets), 1)) - most;
}

/// Its inputs are plain, mostly one value, of few values, and with gaps. The target is noise: with long tails
/// the best cut is often at an end, and otherwise many are nearly as good.
Samples awkward_table(arma::uword rows, arma::uword classes, std::uint64_t seed) {
  Samples samples = drawn_samples(rows, 4, 1, seed, [](const arma::rowvec&) { return 0; });
  Random random(seed);
  samples.weights.set_size(rows);
  samples.weights.imbue([&] { return std::exp(random.normal()); });
  samples.x.col(1).clamp(0.5, 9);
  samples.x.col(2) = arma::round(2 * samples.x.col(2));
  samples.x.col(3).transform([&](double value) { return random.below(4) == 0 ? arma::datum::nan : value; });
  if (seed % 2 == 0) samples.y = arma::pow(samples.y, 3);
  samples.class_count = classes;
  if (classes > 0) samples.y = arma::clamp(arma::floor(samples.y + 1), 0, classes - 1);
  return samples;
}

/// With each instruction set that this processor has.
void expect_best_split(const Samples& samples, int min_leaf) {
  const double least = least_error_after_a_split(samples, min_leaf);
  const std::string spec =
      fmt::format("{{type: tree, max_depth: 1, min_leaf: {}, complexity: 0, smoothing: 0}}", min_leaf);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const arma::mat errors = outputs(*trained(spec, samples).model, samples) - indicators_of(samples);
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_NEAR(arma::dot(samples.weights, arma::sum(arma::square(errors), 1)), least, 1e-10 * (1 + least))
        << hwy::TargetName(target);
  }
}

TEST(TreeSplits, AreTheBestOfAllThereAre) {
  for (const arma::uword rows : {2, 9, 32, 33, 150, 1200}) {
    for (const arma::uword classes : {0, 2, 5}) {
      for (std::uint64_t seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(fmt::format("{} rows, {} classes, seed {}", rows, classes, seed));
        const Samples all = awkward_table(rows, classes, seed);
        const int min_leaf = seed < 4 ? 1 : 4;
        expect_best_split(all, min_leaf);
        for (arma::uword input = 0; input < all.x.n_cols; ++input) {
          expect_best_split({{.x = all.x.col(input)}, all.y, classes, all.weights}, min_leaf);
        }
      }
    }
  }
}

TEST(TreeSplits, AreTheBestWhereNoBinCanBeRuledOut) {
  Samples samples;
  samples.x = arma::regspace(1, 6000);
  samples.weights.ones(6000);
  samples.y = arma::repmat(arma::vec{0, 1}, 3000, 1);
  samples.y.subvec(3500, 3560).ones();
  samples.y.subvec(3561, 3620).zeros();
  expect_best_split(samples, 1);
}

TEST(TreeSplits, AreTheSameInATableWhoseRanksAreGatheredOnTheWayDown) {
  Samples samples = awkward_table(600, 0, 1);
  samples.x.col(2) -= samples.x.col(2).min();
  samples.columns.resize(4);
  samples.columns[2].levels.resize(20);
  const auto fitted = [&] {
    return outputs(*trained("{type: tree, min_leaf: 5, complexity: 0}", samples).model, samples);
  };
  const arma::mat expected = fitted();
  samples.x.resize(600, 300);  // Constant inputs make it too large for the cache.
  samples.columns.resize(300);
  EXPECT_LT(arma::abs(fitted() - expected).max(), 1e-12);
}

TEST(TreeSplits, LieHalfwayBetweenTheNodesOwnValues) {
  // The first split parts the even rows from the odd, so no threshold below it is half a step from a row.
  Samples samples;
  samples.x = arma::join_rows(arma::repmat(arma::vec{0, 1}, 500, 1), arma::regspace(0, 999));
  samples.y = 100 * samples.x.col(0) + arma::conv_to<arma::vec>::from(samples.x.col(1) > 300.5);
  const Json saved = trained("{type: tree, complexity: 0}", samples).model->save();
  EXPECT_EQ(saved.at("trees").at(0).at("values"), Json::parse("[0.5, 301, 0, 1, 300, 100, 101]"));
}

}  // namespace
}  // namespace moviola::test

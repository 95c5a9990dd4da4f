#include <fmt/format.h>
#include <hwy/targets.h>

#include "numeric/glm/model_columns.hpp"
#include "support/linear_cases.hpp"

// Whatever route a search takes, its answer must meet the conditions of Karush, Kuhn and Tucker for the plain
// definition. They are worked out here from the predictions, with whole matrices.
namespace moviola::test {
namespace {

struct OptimumCase {
  const char* name = "";
  arma::uword rows = 0;
  arma::uword inputs = 0;
  arma::uword classes = 0;
  arma::uword levels = 0;  ///< Of a further category, each of which has an effect.
  double shared = 0.5;     ///< The size of a part that all inputs have in common.
  double noise = 1;
  bool weighted = false;
};

void PrintTo(const OptimumCase& drawn, std::ostream* out) { *out << drawn.name; }

Samples optimum_samples(const OptimumCase& drawn) {
  Random random(7);
  const auto normal = [&](arma::uword rows, arma::uword columns) {
    return arma::mat(arma::mat(rows, columns).imbue([&] { return random.normal(); }));
  };
  Samples samples;
  samples.x = normal(drawn.rows, drawn.inputs) + 3;
  samples.x.each_col() += drawn.shared * normal(drawn.rows, 1);
  const arma::uword scores = std::max<arma::uword>(drawn.classes, 1);
  arma::mat truth =
      (samples.x.head_cols(4) - 3) * normal(4, scores) + drawn.noise * normal(drawn.rows, scores);
  arma::mat levels(drawn.rows, drawn.levels);
  for (arma::uword row = 0; drawn.levels > 0 && row < drawn.rows; ++row) levels(row, row % drawn.levels) = 1;
  truth += levels * normal(drawn.levels, scores);
  samples.x = arma::join_rows(samples.x, levels);
  samples.y =
      drawn.classes == 0 ? arma::vec(truth) : arma::conv_to<arma::vec>::from(arma::index_max(truth, 1));
  samples.class_count = drawn.classes;
  if (drawn.weighted) {
    samples.weights = arma::exp(normal(drawn.rows, 1));
    samples.weights /= arma::mean(samples.weights);
  }
  samples.memo = Memo(100'000'000);
  return samples;
}

/// A row per input and then the constant's; a column per score.
struct Optimum {
  arma::mat weights;
  arma::mat slopes;  ///< Of the mean loss.
};

Optimum optimum_of(const std::string& spec, const Samples& samples) {
  const Fit fit = trained(spec, samples);
  EXPECT_EQ(fit.cap_reached, "") << spec;
  const Predictions predictions = fit.model->predict(samples);
  arma::mat weights = oracle_numbers(fit.model->save().at("weights"));
  arma::mat errors = predictions.probabilities;
  if (samples.class_count == 0) {
    errors = predictions.value - samples.y;
  } else {
    for (arma::uword row = 0; row < errors.n_rows; ++row)
      errors(row, static_cast<arma::uword>(samples.y[row])) -= 1;
    weights = weights.t().eval();
  }
  if (samples.class_count == 2) {
    weights = arma::diff(weights, 1, 1).eval();
    errors.shed_col(0);
  }
  if (!samples.weights.empty()) errors.each_col() %= samples.weights;
  const arma::mat x =
      arma::join_rows(samples.x.each_row() - arma::mean(samples.x), arma::ones(errors.n_rows));
  return {weights, x.t() * errors / errors.n_rows};
}

/// The steepest way downhill for any one weight.
double steepest_descent(Optimum optimum, double l1, double l2) {
  const double of_constants = arma::abs(optimum.slopes.tail_rows(1)).max();
  optimum.weights.shed_row(optimum.weights.n_rows - 1);
  optimum.slopes.shed_row(optimum.slopes.n_rows - 1);
  const arma::mat signs = arma::sign(optimum.weights);
  const arma::mat excess =
      arma::abs(optimum.slopes + l2 * optimum.weights + l1 * signs) - l1 * (1 - arma::abs(signs));
  return std::max(of_constants, excess.max());
}

class LassoOptimum : public testing::TestWithParam<OptimumCase> {};
INSTANTIATE_TEST_SUITE_P(
    , LassoOptimum,
    testing::Values(
        OptimumCase{"tall", 2500, 12}, OptimumCase{"tall_two", 2500, 12, 2}, OptimumCase{"wide", 50, 300},
        OptimumCase{"wide_two", 50, 300, 2}, OptimumCase{"wide_three", 50, 100, 3},
        OptimumCase{"large", 520, 450},
        OptimumCase{.name = "correlated", .rows = 80, .inputs = 60, .shared = 10, .weighted = true},
        OptimumCase{.name = "correlated_two", .rows = 150, .inputs = 30, .classes = 2, .shared = 10},
        OptimumCase{.name = "separable", .rows = 100, .inputs = 6, .classes = 2, .noise = 0},
        OptimumCase{.name = "six", .rows = 300, .inputs = 8, .classes = 6, .weighted = true},
        OptimumCase{"levels", 400, 4, 0, 50}, OptimumCase{"levels_three", 400, 4, 3, 40},
        OptimumCase{"many_levels", 1300, 4, 0, 1100}, OptimumCase{"many_levels_two", 1200, 4, 2, 600}),
    testing::PrintToStringParamName());

TEST_P(LassoOptimum, IsFoundAllAlongThePath) {
  const Samples samples = optimum_samples(GetParam());
  const arma::vec penalties = arma::logspace(0.3, -3.5, samples.x.n_elem > 100'000 ? 5 : 23);
  for (const double l1_ratio : {1.0, 0.3}) {
    for (const double penalty : penalties) {
      const std::string spec = fmt::format("{{type: lasso, penalty: {}, l1_ratio: {}}}", penalty, l1_ratio);
      EXPECT_LT(steepest_descent(optimum_of(spec, samples), penalty * l1_ratio, penalty * (1 - l1_ratio)),
                5e-5 * penalty)
          << spec;
    }
  }
}

TEST(LassoOfManyWeights, GivesTheSameBitsWhateverWasFittedBefore) {
  const Samples shared = optimum_samples({"large", 480, 440});
  Samples alone = optimum_samples({"large", 480, 440});
  alone.memo = Memo();
  const auto weights = [](const char* options, const Samples& samples) {
    return optimum_of(fmt::format("{{type: lasso, {}}}", options), samples).weights;
  };
  const arma::mat expected = weights("penalty: 1e-4", alone);
  EXPECT_GT(arma::accu(expected != 0), 420);
  for (const char* other : {"penalty: 1.01e-4", "penalty: 2e-4", "penalty: 1e-4, l1_ratio: 0.5"}) {
    EXPECT_FALSE(agrees(weights(other, shared), expected, 0)) << other;
    EXPECT_TRUE(agrees(weights("penalty: 1e-4", shared), expected, 0)) << other;
  }
}

TEST(LassosInnerFolds, SeeTheirOwnRowsStandardised) {
  Samples samples = optimum_samples({.rows = 400, .inputs = 4, .levels = 150, .weighted = true});
  samples.x = 7 * samples.x - 2;
  const ModelColumns whole(samples.x, samples.weights);
  ASSERT_TRUE(whole.is_sparse(4));
  for (const arma::uvec& rows : {arma::regspace<arma::uvec>(399, -3, 20), arma::uvec{0, 150, 300}}) {
    const arma::vec weights = samples.weights(rows);
    arma::mat expected = samples.x.rows(rows);
    expected.each_col([&](arma::vec& column) {
      column -= column[0];
      column -= arma::dot(column, weights) / arma::accu(weights);
      if (!column.is_zero())
        column /= std::sqrt(arma::dot(arma::square(column), weights) / arma::accu(weights));
    });
    const arma::uvec all = arma::regspace<arma::uvec>(0, samples.x.n_cols - 1);
    const ModelColumns part = whole.part(rows, weights);
    EXPECT_TRUE(agrees(part.cross_products(all, 0, arma::ones(rows.n_elem)), expected.t() * expected, 1e-9));
    const arma::vec raw = arma::linspace(-1, 1, whole.width());
    EXPECT_TRUE(agrees(part.scores_in_own_units(raw), samples.x.rows(rows) * raw(all) + raw.back(), 1e-9));
  }
}

class LogisticOptimum : public testing::TestWithParam<OptimumCase> {};
INSTANTIATE_TEST_SUITE_P(
    , LogisticOptimum,
    testing::Values(OptimumCase{"tall", 2500, 12, 2}, OptimumCase{"wide", 50, 600, 2},
                    OptimumCase{
                        .name = "wide_three", .rows = 50, .inputs = 300, .classes = 3, .weighted = true},
                    OptimumCase{.name = "correlated", .rows = 150, .inputs = 30, .classes = 2, .shared = 10},
                    OptimumCase{.name = "separable", .rows = 100, .inputs = 6, .classes = 2, .noise = 0},
                    OptimumCase{.name = "six", .rows = 300, .inputs = 8, .classes = 6, .weighted = true},
                    OptimumCase{"levels", 400, 4, 3, 40}, OptimumCase{"many_levels", 900, 4, 2, 300},
                    OptimumCase{"wide_with_levels", 64, 100, 2, 64}),
    testing::PrintToStringParamName());

TEST_P(LogisticOptimum, IsFoundWhateverWasFittedBefore) {
  const Samples samples = optimum_samples(GetParam());
  Samples alone = optimum_samples(GetParam());
  alone.memo = Memo();
  for (const double ridge : {100.0, 1.0, 0.01}) {
    const std::string spec = fmt::format("{{type: logistic, ridge: {}}}", ridge);
    const Optimum optimum = optimum_of(spec, samples);
    EXPECT_LT(steepest_descent(optimum, 0, ridge / static_cast<double>(samples.y.n_elem)), 1e-5) << spec;
    EXPECT_TRUE(agrees(optimum_of(spec, alone).weights, optimum.weights, 0)) << spec;
  }
}

TEST(LassoAndLogistic, FindTheOptimumWithEveryInstructionSet) {
  Samples samples = optimum_samples({"wide", 53, 300, 2});
  samples.memo = Memo();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Optimum logistic = optimum_of("logistic", samples);
    const Optimum lasso = optimum_of("{type: lasso, penalty: 0.01}", samples);
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_LT(steepest_descent(logistic, 0, 1.0 / 53), 1e-5) << hwy::TargetName(target);
    EXPECT_LT(steepest_descent(lasso, 0.01, 0), 5e-7) << hwy::TargetName(target);
  }
}

TEST(LogisticOnAWideTable, TakesCopiedRowsAndUnitsThatAreFarApart) {
  Samples samples = optimum_samples({"wide", 40, 90, 2});
  samples.memo = Memo();
  samples.x.rows(0, 9) = samples.x.rows(10, 19);
  const auto violation = [&] { return steepest_descent(optimum_of("logistic", samples), 0, 1.0 / 40); };
  EXPECT_LT(violation(), 1e-5);
  // So large a column is as good as unpenalised, at either size.
  samples.x.col(50) *= 1e4;
  const arma::mat expected = own_predictions("logistic", samples);
  for (const double factor : {1e2, 1e10, 1e150}) {
    samples.x.col(50) *= factor;
    EXPECT_TRUE(agrees(own_predictions("logistic", samples), expected, 1e-5)) << factor;
  }
}

}  // namespace
}  // namespace moviola::test

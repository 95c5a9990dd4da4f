#include <gmock/gmock.h>

#include "kernel_cases.hpp"
#include "models/kernel/k_means.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola::test {
namespace {

const std::vector<std::string> kKernelModels = {"rvm", "svr", "rbf_network", "{type: rvm, kernel: combined}",
                                                "{type: svr, kernel: polynomial}"};

/// Standardised inputs, and a target of variance 1 of which 0.09 is noise.
Samples spread_slope(arma::uword rows, arma::uword inputs, std::uint64_t seed) {
  Random random(seed);
  Samples samples;
  samples.x = arma::mat(rows, inputs).imbue([&] { return random.normal(); });
  samples.y = arma::sum(samples.x, 1) * std::sqrt(0.91 / inputs);
  samples.y.for_each([&](double& target) { target += 0.3 * random.normal(); });
  return samples;
}

TEST(Svr, MatchesTheReference) {
  JUMP_ORACLE_OR_SKIP(oracle);
  const double tolerance = oracle.values["svr"]["tolerance_cm"];
  for (const auto& [name, kernel] : JumpOracle::kKernels) {
    SCOPED_TRACE(name);
    const Json& expected = oracle.values["svr"][name];
    const Fit fit = fit_kernel_model("{type: svr, tolerance: 1e-7, kernel: " + kernel + "}", oracle.train);
    EXPECT_LT(JumpOracle::first_five_error(fit.model->predict(oracle.test).value, expected["first_5"]),
              tolerance);
    EXPECT_NEAR(kernel_rmse(fit, oracle.test) * JumpOracle::kRangeCm, expected["rmse"], tolerance);
    EXPECT_EQ(fit.figures.at("vectors")[0], expected["support_vectors"]);
    EXPECT_EQ(fit.cap_reached, "");
  }
}

TEST(Svr, KeepsSincInsideItsTube) {
  const Samples samples = noisy_sinc(200, 0, 1);
  const Fit fit =
      fit_kernel_model("{type: svr, c: 100, epsilon: 0.02, kernel: {type: rbf, gamma: 0.11}}", samples);
  EXPECT_NEAR(arma::abs(fit.model->predict(samples).value - samples.y).max(), 0.02, 1e-3);
  EXPECT_LT(fit.figures.at("vectors")[0], 30);
}

TEST(Svr, SaysWhenItsIterationCapIsReached) {
  const Samples samples = noisy_sinc(6, 1, 1);
  EXPECT_THAT(fit_kernel_model("{type: svr, c: 1e12, kernel: linear}", samples).cap_reached,
              testing::HasSubstr("10000000 iterations"));
  EXPECT_EQ(fit_kernel_model("svr", samples).cap_reached, "");
}

TEST(KMeans, FindsPlantedClustersAndNoMoreThanTheDistinctRows) {
  const arma::mat planted = {{0, 0}, {50, 0}, {100, 50}};
  const arma::mat x = arma::repmat(planted, 100, 1);
  const Clusters clusters = k_means(x + spread_slope(300, 2, 1).x, 3, Random(1));
  EXPECT_TRUE(clusters.settled);
  EXPECT_TRUE(arma::approx_equal(clusters.centres.cols(arma::sort_index(clusters.centres.row(0))),
                                 planted.t(), "absdiff", 0.4));
  EXPECT_EQ(k_means(x, 10, Random(1)).centres.n_cols, 3);
}

TEST(RbfNetwork, OutputSolvesTheRidgeEquationsAtItsCentres) {
  const Samples samples = noisy_sinc(90, 0.1, 1);
  const Fit fit = fit_kernel_model("{type: rbf_network, centres: 8, gamma: 0.2, ridge: 0.5}", samples);
  const arma::mat centres = matrix_from_json(fit.model->save()["vectors"], 1, 8);
  arma::mat hidden =
      arma::exp(-0.2 * arma::square(arma::repmat(samples.x, 1, 8) - arma::repmat(centres.t(), 90, 1)));
  hidden.each_row() -= arma::mean(hidden);
  const arma::vec weights = arma::solve(hidden.t() * hidden + 0.5 * arma::eye(8, 8), hidden.t() * samples.y);
  EXPECT_TRUE(arma::approx_equal(fit.model->predict(samples).value, hidden * weights + arma::mean(samples.y),
                                 "absdiff", 1e-10));
}

TEST(RbfNetwork, FindsSinc) {
  const Fit fit = fit_kernel_model("{type: rbf_network, gamma: 0.11}", noisy_sinc(300, 0.1, 1));
  EXPECT_LT(kernel_rmse(fit, noisy_sinc(500, 0, 2)), 0.03);
}

TEST(KernelModels, DefaultsLearnAtAnyWidth) {
  for (const auto& [inputs, bound] : {std::pair{3, 0.35}, {20, 0.45}, {200, 0.7}}) {
    for (const std::string& model : kKernelModels) {
      EXPECT_LT(
          kernel_rmse(fit_kernel_model(model, spread_slope(600, inputs, 1)), spread_slope(500, inputs, 2)),
          bound)
          << model << " with " << inputs << " inputs";
    }
  }
}

TEST(KernelModels, PredictAConstantFromAnyShape) {
  for (const auto& [rows, inputs] : {std::pair{1, 2}, {2, 1}, {14, 3}, {14, 0}, {300, 2}}) {
    Samples samples = spread_slope(rows, inputs, 1);
    samples.y.fill(7);
    for (const std::string& model : kKernelModels) {
      EXPECT_LT(kernel_rmse(fit_kernel_model(model, samples), samples), 1e-9)
          << model << rows << 'x' << inputs;
    }
  }
}

TEST(KernelModels, ASavedModelGivesEachRowTheSameBitsAlone) {
  const Samples samples = spread_slope(75, 3, 1);
  for (const std::string& model : kKernelModels) {
    const FittedModelPtr fitted = fit_kernel_model(model, samples).model;
    const Predictions together = fitted->predict(samples);
    const FittedModelPtr restored = restore_model(Json::parse(fitted->save().dump()), 3);
    for (arma::uword row = 0; row < 75; ++row) {
      const Predictions alone = restored->predict({.x = samples.x.row(row)});
      ASSERT_EQ(alone.value[0], together.value[row]) << model;
      if (!together.sd.is_empty()) {
        ASSERT_EQ(alone.sd[0], together.sd[row]) << model;
      }
    }
  }
}

TEST(KernelModels, RefuseADamagedFile) {
  const Json saved = fit_kernel_model("rvm", spread_slope(75, 3, 1)).model->save();
  for (const char* list :
       {"/vectors", "/vectors/0", "/weights", "/covariance_factor", "/covariance_factor/1"}) {
    Json damaged = saved;
    damaged[Json::json_pointer(list)].erase(0);
    EXPECT_THROW(restore_model(damaged, 3), InputError) << list;
  }
}

}  // namespace
}  // namespace moviola::test

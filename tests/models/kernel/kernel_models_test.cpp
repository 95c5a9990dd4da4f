#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernel_cases.hpp"
#include "models/kernel/k_means.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola::test {
namespace {

const std::vector<std::string> kKernelModels = {
    "rvm", "svr", "rbf_network", "{type: rvm, kernel: combined}", "{type: svr, kernel: polynomial}", "knn"};
const std::vector<std::string> kKernelClassifiers = {"svc", "rvc", "knn"};

/// Standardised inputs, and a target of variance 1 of which 0.09 is noise.
Samples spread_slope(arma::uword rows, arma::uword inputs, std::uint64_t seed) {
  Random random(seed);
  Samples samples;
  samples.x = arma::mat(rows, inputs).imbue([&] { return random.normal(); });
  samples.y = arma::sum(samples.x, 1) * std::sqrt(0.91 / inputs);
  samples.y.for_each([&](double& target) { target += 0.3 * random.normal(); });
  return samples;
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

TEST(RbfNetwork, IsNotFooledByCopiesOrGroups) {
  const Samples once = spread_slope(60, 3, 1);
  Samples copied;
  copied.x = arma::repmat(once.x, 10, 1);
  copied.y = arma::repmat(once.y, 10, 1);
  const auto error = [](const Samples& samples) {
    return kernel_rmse(fit_kernel_model("rbf_network", samples), spread_slope(1000, 3, 2));
  };
  const double bound = 1.2 * error(once);
  EXPECT_GT(error(copied), bound);  // So it would be fooled, if it were not told.
  for (arma::uword row = 0; row < 600; ++row) copied.identity.source.push_back(row % 60);
  EXPECT_LT(error(copied), bound);
  copied.identity = {.group = copied.identity.source};
  EXPECT_LT(error(copied), bound);
}

TEST(KernelClassifiers, GiveGoodProbabilitiesForManyClassesAndSaveThem) {
  const arma::vec cuts{-0.5, 0.7, 2};
  const Samples fresh = curved_classes(10'000, 2, cuts, 2);
  // With the true probabilities the loss is about 0.7, and with the classes' shares 1.3.
  for (const std::string& model : kKernelClassifiers) {
    const FittedModelPtr fitted = fit_kernel_model(model, curved_classes(600, 2, cuts, 1)).model;
    const arma::mat probabilities = fitted->predict(fresh).probabilities;
    EXPECT_LT(kernel_log_loss(probabilities, fresh.y), 0.85) << model;
    const FittedModelPtr restored = reloaded(*fitted, 2);
    for (arma::uword row = 0; row < 40; ++row) {
      ASSERT_TRUE(arma::all(restored->predict({.x = fresh.x.row(row)}).probabilities.row(0) ==
                            probabilities.row(row)))
          << model;
    }
  }
}

TEST(KernelClassifiers, CopeWithTinyTablesAndAbsentClasses) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Samples samples;
    samples.x = arma::mat(1 + seed % 12, seed % 5).imbue([&] { return random.below(3); });
    samples.y = arma::vec(samples.x.n_rows).imbue([&] { return random.below(3); });
    samples.class_count = 4;
    for (const std::string& model : kKernelClassifiers) {
      const arma::mat probabilities =
          reloaded(*fit_kernel_model(model, samples).model, samples.x.n_cols)->predict(samples).probabilities;
      ASSERT_LT(arma::abs(arma::sum(probabilities, 1) - 1).max(), 1e-12) << model << seed;
      ASSERT_GT(probabilities.min(), 1e-6) << model << seed;
    }
  }
}

TEST(KernelClassifiers, RefuseADamagedFile) {
  const Samples samples = curved_classes(60, 2, {0, 1}, 1);
  for (const auto& [model, place] :
       {std::pair{"svc", "/machines/0/vectors/0"}, {"knn", "/targets/0"}, {"knn", "/neighbours"}}) {
    Json saved = fit_kernel_model(model, samples).model->save();
    for (const double value : {-1.0, 0.5, 1000.0}) {
      saved[Json::json_pointer(place)] = value;
      EXPECT_THROW(restore_model(saved, 2), InputError) << place;
    }
  }
  for (const char* list : {"/machines", "/class_rows", "/machines/0/weights"}) {
    Json saved = fit_kernel_model("svc", samples).model->save();
    saved[Json::json_pointer(list)].erase(0);
    EXPECT_THROW(restore_model(saved, 2), InputError) << list;
  }
}

TEST(KernelModels, GiveTheSameBitsWhateverTheMemoKept) {
  for (const arma::uword inputs : {2, 30}) {
    Samples shared = curved_classes(150, inputs, {0, 1}, 1);
    shared.memo = Memo(1 << 24);
    for (const std::string model :
         {"svc", "{type: svc, c: 10}", "{type: svc, c: 0.1}", "svr", "{type: svr, c: 3}", "svr", "rvc"}) {
      EXPECT_EQ(fit_kernel_model(model, shared).model->save(),
                fit_kernel_model(model, curved_classes(150, inputs, {0, 1}, 1)).model->save())
          << model;
    }
  }
}

TEST(KernelModels, ACellOfASweepOnThreadsScoresAsItDoesAlone) {
  const Workspace workspace;
  const Samples samples = curved_classes(300, 2, {0, 1}, 1);
  std::string table = "a,b,grade,level\n";
  for (arma::uword row = 0; row < 300; ++row) {
    table += fmt::format("{0},{1},{2},level{2}\n", samples.x(row, 0), samples.x(row, 1), samples.y[row]);
  }
  workspace.write("t.csv", table);
  for (const auto& [model, target, metric] : {std::tuple{"svr, c", "grade", "mse"},
                                              {"svc, c", "level", "log_loss"},
                                              {"knn, neighbours", "grade", "mse"},
                                              {"knn, neighbours", "level", "log_loss"}}) {
    const auto last_score = [&workspace](const std::string& spec, const char* column) {
      workspace.write("spec.yaml", spec);
      const Outcome outcome = workspace.shell("rm -rf out && runner spec.yaml --jobs 3 --out out");
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      return workspace.csv("out/summary.csv").back().at(column);
    };
    const std::string start = fmt::format(
        "dataset: {{path: t.csv, target: {}}}\nfeatures: [a, b]\nsplit: kfold\n"
        "metrics: [{}]\nmodel: {{type: {}: ",
        target, metric, model);
    EXPECT_EQ(last_score(start + "{sweep: [1, 40, 2, 7]}}\n", metric), last_score(start + "7}\n", metric))
        << model;
  }
}

TEST(KernelModels, StopOnRequest) {
  Samples samples = curved_classes(100, 2, {0.5}, 1);
  std::stop_source source;
  samples.stop = source.get_token();
  source.request_stop();
  for (const char* model :
       {"rvm", "{type: rvm, solver: reestimation}", "rvc", "svr", "svc", "rbf_network", "knn"}) {
    EXPECT_THROW(fit_kernel_model(model, samples), Cancelled) << model;
  }
}

TEST(KernelModels, DefaultsLearnAtAnyWidth) {
  for (const auto& [inputs, bound] : {std::pair{3, 0.35}, {20, 0.45}, {200, 0.7}}) {
    for (const std::string& model : kKernelModels) {
      if (model == "knn") continue;  // Among many inputs, no row has near neighbours.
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

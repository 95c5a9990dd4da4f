#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "support/quiniela.hpp"
#include "support/trained.hpp"

namespace moviola::test {
namespace {

/// Trains and predicts once with each instruction set that this processor has.
void expect_same_on_every_target(const std::string& spec, const Samples& samples, double tolerance) {
  const arma::vec expected = trained(spec, samples).model->predict(samples).value;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const arma::vec found = trained(spec, samples).model->predict(samples).value;
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_LT(arma::abs(found - expected).max(), tolerance) << spec << " with " << hwy::TargetName(target);
  }
}

TEST(InstructionSets, ChangeLmsOnlyByRounding) {
  expect_same_on_every_target("{type: lms, learning_rate: 0.0015}", prueba2_samples(26), 1e-11);
  expect_same_on_every_target("lms", prueba2_samples(10), 1e-11);
}

TEST(InstructionSets, ChangeMlpOnlyByRounding) {
  const Samples samples = drawn_samples(67, 5, 0.3, 1, [](const arma::rowvec& x) { return x[0] * x[1]; });
  for (const char* spec : {"mlp", "{type: mlp, hidden: [37, 3], activation: tanh, epochs: 20}",
                           "{type: mlp, hidden: [9, 5], activation: logistic, optimizer: sgd, epochs: 20}"}) {
    expect_same_on_every_target(spec, samples, 1e-9);
  }
}

TEST(InstructionSets, ChangeArimaOnlyWithinTheSearchTolerance) {
  expect_same_on_every_target("{type: arima, order: [2, 0, 1]}", drawn_series(300, {0.5, -0.3}, 0, {0.6}, 1),
                              1e-5);
}

}  // namespace
}  // namespace moviola::test

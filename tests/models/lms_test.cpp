#include <fmt/format.h>
#include <gmock/gmock.h>

#include "models/registry.hpp"
#include "support/plain_lms.hpp"
#include "support/quiniela.hpp"
#include "support/trained.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

Samples lms_plane(arma::uword rows, arma::uword inputs, double noise, std::uint64_t seed = 1) {
  return drawn_samples(rows, inputs, noise, seed, [](const arma::rowvec& x) {
    return 0.5 + arma::dot(x, arma::linspace(-1, 2, x.n_elem));
  });
}

void expect_plain_lms(const Samples& samples, double rate, int restarts = 10, int validation_percent = 20) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(fmt::format("{} x {}, seed {}", samples.x.n_rows, samples.x.n_cols, seed));
    const auto plain = plain_lms(samples.x, samples.y, rate, Random(seed), restarts, validation_percent);
    const Fit fit = trained(fmt::format("{{type: lms, learning_rate: {}, restarts: {}, validation: {}}}",
                                        rate, restarts, validation_percent / 100.0),
                            samples, seed);
    EXPECT_LT(arma::abs(arma::vec(fit.figures.at("weights")) - plain.weights).max(), 1e-11);
    EXPECT_NEAR(fit.figures.at("validation_error")[0] / plain.validation_error, 1, 1e-6);
  }
}

TEST(Lms, PicksThePlainWeightsOnPrueba2) {
  ASSERT_EQ(prueba2_samples(6).y.n_elem, 932);
  for (const arma::uword inputs : {26, 20, 10, 6}) expect_plain_lms(prueba2_samples(inputs), 0.0015);
}

TEST(Lms, PicksThePlainWeightsOnAnyShape) {
  for (const arma::uword rows : {2, 5, 14, 150}) {
    for (const arma::uword inputs : {0, 1, 3, 7, 8, 26, 200}) {
      expect_plain_lms(lms_plane(rows, inputs, 0.5), 0.3 / (inputs + 1));
    }
  }
}

TEST(Lms, PicksThePlainWeightsWithOtherRestartsAndShares) {
  expect_plain_lms(lms_plane(100, 4, 1), 0.02, 1, 50);
  expect_plain_lms(lms_plane(100, 4, 1), 0.02, 30, 7);
}

TEST(Lms, PicksThePlainWeightsLongAfterConverging) {
  expect_plain_lms(lms_plane(1500, 12, 1), 0.03, 2);
  expect_plain_lms(lms_plane(1500, 12, 1e-7), 0.03, 2);
}

TEST(Lms, PicksThePlainWeightsDespiteLargeOffsets) {
  for (const double offset : {1e3, 1e8}) {
    Samples samples = lms_plane(400, 6, 0.5);
    samples.x += offset;
    expect_plain_lms(samples, 0.1 / (offset * offset));
  }
}

TEST(Lms, PicksThePlainWeightsDespiteCollinearColumns) {
  Samples samples = lms_plane(600, 8, 0.5);
  samples.x.col(2) = 1 - samples.x.col(0) - samples.x.col(1);
  samples.x.col(3) = samples.x.col(2);
  samples.x.col(4).fill(3);
  samples.x.col(5).zeros();
  expect_plain_lms(samples, 0.01, 4);
}

TEST(Lms, GivesTheSameBitsWhateverTheMemoKept) {
  Samples samples = lms_plane(200, 5, 1);
  const Fit alone = trained("{type: lms, learning_rate: 0.01}", samples);
  samples.memo = Memo(1 << 20);
  trained("lms", samples);
  trained("{type: lms, learning_rate: 0.01, validation: 0.5}", samples);
  trained("{type: lms, learning_rate: 0.01}", samples, 9);
  EXPECT_EQ(trained("{type: lms, learning_rate: 0.01}", samples).figures, alone.figures);
}

TEST(Lms, AsksForScalingOnlyWithoutARate) {
  const Traits automatic = models().make(yaml("lms"))->traits();
  EXPECT_TRUE(automatic.wants_scaled_inputs);
  EXPECT_EQ(automatic.target_scaling, Scaling::standardize);
  const Traits literal = models().make(yaml("{type: lms, learning_rate: 0.1}"))->traits();
  EXPECT_FALSE(literal.wants_scaled_inputs);
  EXPECT_EQ(literal.target_scaling, Scaling::none);
}

TEST(Lms, NearlyMatchesLeastSquaresWithNoOptions) {
  const auto correlated = [](arma::uword rows, std::uint64_t seed) {
    Samples samples = lms_plane(rows, 8, 1, seed);
    samples.x.tail_cols(7) = 0.3 * samples.x.tail_cols(7) + 0.95 * arma::repmat(samples.x.col(0), 1, 7);
    return samples;
  };
  const Samples unseen = correlated(2000, 2);
  for (const arma::uword rows : {300, 20000}) {
    const Samples samples = correlated(rows, 1);
    EXPECT_LT(prediction_error(*trained("lms", samples).model, unseen),
              1.03 * prediction_error(*trained("linear", samples).model, unseen));
  }
}

TEST(Lms, KeepsCopiesAndGroupsTogetherUnlessItReplaysThePaper) {
  const Samples noise = drawn_samples(30, 40, 1, 1, [](const arma::rowvec&) { return 0; });
  Samples copies{{.x = arma::repmat(noise.x, 4, 1)}, arma::repmat(noise.y, 4, 1)};
  const auto error = [&](const std::string& spec, const RowIdentity& identity) {
    copies.identity = identity;
    return trained(spec, copies).figures.at("validation_error")[0];
  };
  Rows origins(120);
  for (std::uint32_t row = 0; row < 120; ++row) origins[row] = row % 30;
  EXPECT_LT(error("lms", {}), 1e-3);  // It learns the noise by heart.
  EXPECT_GT(error("lms", {.source = origins}), 0.03);
  EXPECT_GT(error("lms", {.group = origins}), 0.03);
  const std::string paper = "{type: lms, learning_rate: 0.01}";
  EXPECT_EQ(error(paper, {.source = origins}), error(paper, {}));
}

TEST(Lms, ValidatesOnTheLatestWholeDates) {
  Samples samples = lms_plane(100, 3, 1);
  for (int date = 0; date < 3; ++date) samples.identity.time.resize(date == 2 ? 100 : 35 * (date + 1), date);
  const Fit fit = trained("lms", samples);
  const Samples latest{{.x = samples.x.tail_rows(30)}, samples.y.tail(30)};
  EXPECT_NEAR(fit.figures.at("validation_error")[0], std::pow(prediction_error(*fit.model, latest), 2) / 2,
              1e-10);
}

TEST(Lms, CanBeCancelled) {
  Samples samples = lms_plane(50, 3, 1);
  std::stop_source source;
  source.request_stop();
  samples.stop = source.get_token();
  EXPECT_THROW(trained("lms", samples), Cancelled);
}

TEST(Lms, ChosenRateSurvivesAFarRow) {
  Samples samples = lms_plane(3000, 4, 0);
  samples.x.row(7) *= 50;
  samples.y[7] = 0.5 + 50 * (samples.y[7] - 0.5);
  EXPECT_LT(prediction_error(*trained("lms", samples).model, samples), 1e-6);
}

TEST(Lms, NamesADivergingRate) {
  for (const arma::uword rows : {14, 3000}) {
    EXPECT_THAT(training_failure("{type: lms, learning_rate: 2}", lms_plane(rows, 5, 1)),
                HasSubstr("lms diverged at learning_rate 2; try one below 0.1"));
  }
}

TEST(Lms, NeedsTwoRows) {
  EXPECT_THAT(training_failure("lms", lms_plane(1, 2, 1)), HasSubstr("needs 2 rows"));
}

TEST(Lms, PredictsTheSameOnceSavedAndLoaded) {
  const Samples samples = lms_plane(40, 3, 1);
  const Fit fit = trained("lms", samples);
  EXPECT_TRUE(
      arma::all(reloaded(*fit.model, 3)->predict(samples).value == fit.model->predict(samples).value));
}

}  // namespace
}  // namespace moviola::test

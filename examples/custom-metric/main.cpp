// Adds a metric, `pinball`, and a step, `winsorize`, and runs a spec that uses them through the library.

#include <iostream>
#include <moviola.hpp>

namespace {

using namespace moviola;

Metric read_pinball(Parameters& parameters) {
  const double quantile =
      parameters.real("quantile", 0.5, Range::inside(0, 1), "What a prediction that is too low costs.");
  return {
      .better = Better::lower, .uses = Metric::Uses::value, .of_rows = [quantile](const ScoredRows& rows) {
        const arma::vec shortfall = rows.truth - rows.forecast.value;
        return Score{arma::mean(arma::max(quantile * shortfall, (quantile - 1) * shortfall))};
      }};
}

class Fences : public FittedStep {
 public:
  Fences(arma::vec low, arma::vec high) : low_(std::move(low)), high_(std::move(high)) {}

  static FittedStepPtr restore(const Json& saved, arma::uword inputs) {
    return std::make_shared<Fences>(vector_from_json(saved.at("low"), inputs),
                                    vector_from_json(saved.at("high"), inputs));
  }

  [[nodiscard]] arma::uword width() const override { return low_.n_elem; }

  [[nodiscard]] arma::mat apply(arma::mat x) const override {
    for (arma::uword input = 0; input < x.n_cols; ++input) x.col(input).clamp(low_[input], high_[input]);
    return x;
  }

  [[nodiscard]] Json save() const override {
    return {{"type", "winsorize"}, {"low", vector_to_json(low_)}, {"high", vector_to_json(high_)}};
  }

 private:
  arma::vec low_;
  arma::vec high_;
};

class Winsorize : public Step {
 public:
  explicit Winsorize(Parameters& parameters)
      : share_(parameters.real("share", 0.01, Range::between(0, 0.5), "Of the training rows, at each end.")) {
  }

  [[nodiscard]] StepFit fit(const StepSamples& samples) const override {
    const arma::mat ends = arma::quantile(samples.x, arma::vec{share_, 1 - share_});
    return {.step = std::make_shared<Fences>(ends.row(0).t(), ends.row(1).t()), .columns = samples.columns};
  }

 private:
  double share_;
};

}  // namespace

int main(int argc, char** argv) try {
  metrics().add({"pinball", "The loss of a quantile's forecast.", read_pinball});
  steps().add({"winsorize", "Pulls each input's extreme values in.",
               [](Parameters& parameters) { return std::make_shared<Winsorize>(parameters); },
               Fences::restore});

  const Results results = run_experiment(spec_file(argc > 1 ? argv[1] : "winsorized.yaml"));
  for (std::size_t cell = 0; cell < results.cells.size(); ++cell) {
    std::cout << results.cell_name(cell) << ": " << results.measures[0].name << " " << results.mean(cell, 0)
              << "\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}

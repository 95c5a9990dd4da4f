// A runner with one more model, `neighbours`, which specs can then sweep, tune, check and save like any
// other.

#include <moviola.hpp>

namespace {

using namespace moviola;

class FittedNeighbours : public FittedModel {
 public:
  FittedNeighbours(arma::mat x, arma::vec y, arma::uword count)
      : x_(std::move(x)), y_(std::move(y)), count_(count) {}

  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    arma::vec value(inputs.x.n_rows);
    for (arma::uword row = 0; row < value.n_elem; ++row) {
      const arma::uvec by_distance =
          arma::stable_sort_index(arma::sum(arma::square(x_.each_row() - inputs.x.row(row)), 1));
      value[row] = arma::mean(y_(by_distance.head(count_)));
    }
    return {.value = value};
  }

  [[nodiscard]] Json save() const override {
    return {{"type", "neighbours"}, {"x", matrix_to_json(x_)}, {"y", vector_to_json(y_)}, {"count", count_}};
  }

  static FittedModelPtr restore(const Json& saved, arma::uword inputs) {
    const arma::mat x = matrix_from_json(saved.at("x"), inputs);
    return std::make_shared<FittedNeighbours>(x, vector_from_json(saved.at("y"), x.n_rows),
                                              saved.at("count"));
  }

 private:
  arma::mat x_;
  arma::vec y_;
  arma::uword count_;
};

class Neighbours : public Model {
 public:
  explicit Neighbours(Parameters& parameters)
      : count_(parameters.integer("count", 5, Range::at_least(1), "How many neighbours to average.")) {}

  [[nodiscard]] Traits traits() const override { return {.wants_scaled_inputs = true}; }

  void check(const TrainingShape& shape) const override {
    if (shape.rows < count_) throw FitError("there are fewer training rows than neighbours");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    return {.model = std::make_shared<FittedNeighbours>(samples.x, samples.y, count_)};
  }

 private:
  arma::uword count_;
};

}  // namespace

int main(int argc, char** argv) {
  models().add({"neighbours", "The mean target of the nearest training rows.",
                [](Parameters& parameters) { return std::make_shared<Neighbours>(parameters); },
                FittedNeighbours::restore});
  return run_command_line(argc, argv);
}

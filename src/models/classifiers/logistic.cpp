#include <nlohmann/json.hpp>

#include "models/classifiers/classifiers.hpp"
#include "models/classifiers/logistic_design.hpp"
#include "numeric/matrix_json.hpp"

namespace moviola {
namespace {

/// Turns each row of scores into probabilities, and returns the logarithms of the rows' normalisers.
arma::vec normalise_class_scores(arma::mat& scores) {
  const arma::vec largest = arma::max(scores, 1);
  scores.each_col() -= largest;
  scores = arma::exp(scores);
  const arma::vec totals = arma::sum(scores, 1);
  scores.each_col() /= totals;
  return largest + arma::log(totals);
}

class FittedLogistic : public FittedModel {
 public:
  /// A column per class: a weight per input, then the constant.
  explicit FittedLogistic(arma::mat weights) : weights_(std::move(weights)) {}
  [[nodiscard]] Predictions predict(const Inputs& inputs) const override {
    arma::mat scores = linear_scores(inputs.x, weights_);
    scores.each_row() += weights_.tail_rows(1);
    normalise_class_scores(scores);
    return {.probabilities = std::move(scores)};
  }
  [[nodiscard]] Json save() const override {
    return {{"type", "logistic"}, {"weights", matrix_to_json(weights_.t())}};
  }

 private:
  arma::mat weights_;
};

/// The penalised negative log-likelihood. A point has a column per class: coordinates, then the constant's.
struct MultinomialLoss {
  const LogisticDesign& design;
  double ridge;

  [[nodiscard]] arma::SizeMat shape() const {
    return arma::size(design.basis.n_cols + 1, design.class_counts.n_elem);
  }

  [[nodiscard]] std::pair<arma::mat, arma::rowvec> weights_and_constants(
      std::span<const double> point) const {
    const arma::mat coordinates(point.data(), shape().n_rows, shape().n_cols);
    return {design.basis * coordinates.head_rows(design.basis.n_cols),
            design.constant_scale * coordinates.tail_rows(1) + arma::log(design.class_counts).t()};
  }

  double operator()(std::span<const double> point, std::span<double> gradient) const {
    const auto [weights, constants] = weights_and_constants(point);
    arma::mat scores = design.x * weights;
    scores.each_row() += constants;
    const arma::uvec observed =
        arma::regspace<arma::uvec>(0, scores.n_rows - 1) + scores.n_rows * design.labels;
    const arma::vec observed_scores = scores(observed);
    const double loss = arma::dot(design.row_weights, normalise_class_scores(scores) - observed_scores);
    arma::mat& errors = scores;
    errors(observed) -= 1;
    errors.each_col() %= design.row_weights;
    const arma::mat weight_slopes = design.x.t() * errors + ridge * weights;
    const arma::mat slopes =
        arma::join_cols(design.basis.t() * weight_slopes, design.constant_scale * arma::sum(errors, 0));
    std::ranges::copy(slopes, gradient.begin());
    return loss + ridge / 2 * arma::accu(arma::square(weights));
  }
};

class Logistic : public Model {
 public:
  explicit Logistic(const LogisticOptions& options) : options_(options) {}
  [[nodiscard]] Traits traits() const override { return {.wants_scaled_inputs = true, .classifies = true}; }
  void check(const TrainingShape& shape) const override {
    LogisticDesign::check(shape, static_cast<double>(shape.class_count));
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    // Two classes share their difference w as -w/2 and w/2. Doubling makes the penalty the usual one on w.
    const double ridge = options_.ridge * (samples.class_count == 2 ? 2 : 1);
    const LogisticDesign design(samples, ridge);
    const MultinomialLoss loss{design, ridge};
    const Minimum minimum = minimize(loss, std::vector<double>(loss.shape().n_rows * loss.shape().n_cols),
                                     {.max_evaluations = options_.max_evaluations});
    const auto [weights, constants] = loss.weights_and_constants(minimum.point);
    return {.model =
                std::make_shared<FittedLogistic>(arma::join_cols(weights, constants - design.mean * weights)),
            .cap_reached = minimum.cap_note()};
  }

 private:
  LogisticOptions options_;
};

}  // namespace

ModelType logistic_type() {
  return {
      "logistic", "Logistic regression, multinomial for more than two classes.",
      [](Parameters& parameters) { return std::make_shared<Logistic>(read_logistic_options(parameters)); },
      [](const Json& saved, arma::uword inputs) {
        const arma::mat weights = matrix_from_json(saved.at("weights"), inputs + 1);
        if (weights.empty()) throw InputError("expected weights for each class");
        return std::make_shared<FittedLogistic>(weights.t());
      }};
}

}  // namespace moviola

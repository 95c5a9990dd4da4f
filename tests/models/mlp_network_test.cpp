#include <fmt/format.h>
#include <gtest/gtest.h>

#include <armadillo>

#include "core/random.hpp"
#include "models/mlp/network.hpp"

namespace moviola::test {
namespace {

using mlp::Activation;
using mlp::Output;

struct RandomNetwork {
  RandomNetwork(const std::vector<std::size_t>& widths, Activation activation, Output output,
                std::size_t count)
      : network(widths, activation, output), batch(network, count), rows(count), x(count, widths[0]) {
    Random random(3);
    // The padding is filled too, to show that it reaches no result.
    for (double& weight : network.weights) weight = random.uniform(-0.5, 0.5);
    x.imbue([&] { return random.normal(); });
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t input = 0; input < widths[0]; ++input) batch.values[0].row(row)[input] = x(row, input);
      batch.targets[row] = output == Output::softmax ? random.below(widths.back()) : random.uniform();
    }
  }

  /// The mean loss, by the textbook's formulas.
  [[nodiscard]] double plain_loss() const {
    arma::mat values = x;
    for (const mlp::Layer& layer : network.layers) {
      const arma::mat weights(&network.weights[layer.offset], layer.stride, layer.inputs + 1);
      values = arma::join_rows(arma::ones(rows), values) * weights.head_rows(layer.units).t();
      if (&layer == &network.layers.back()) break;
      if (network.activation == Activation::relu) values.clamp(0, arma::datum::inf);
      if (network.activation == Activation::tanh) values = arma::tanh(values);
      if (network.activation == Activation::logistic) values = 1 / (1 + arma::exp(-values));
    }
    if (network.output == Output::logistic) values = 1 / (1 + arma::exp(-values));
    double loss = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      const double target = batch.targets[row];
      loss += network.output == Output::softmax
                  ? std::log(arma::accu(arma::exp(values.row(row)))) - values(row, target)
                  : std::pow(values(row, 0) - target, 2) / 2;
    }
    return loss / rows;
  }

  mlp::Network network;
  mlp::Batch batch;
  std::size_t rows;
  arma::mat x;
};

void expect_true_gradient(RandomNetwork net) {
  mlp::forward(net.network, net.batch, net.rows);
  EXPECT_NEAR(mlp::compare(net.network, net.batch, net.rows) / net.rows, net.plain_loss(), 1e-12);
  AlignedVector gradient(net.network.weights.size());
  mlp::backward(net.network, net.batch, net.rows, gradient);
  const auto expect_slope = [&](std::size_t at) {
    constexpr double kStep = 1e-6;
    double& weight = net.network.weights[at];
    const double kept = weight;
    weight = kept + kStep;
    const double above = net.plain_loss();
    weight = kept - kStep;
    const double below = net.plain_loss();
    weight = kept;
    EXPECT_NEAR(gradient[at], (above - below) / (2 * kStep), 1e-8) << "weight " << at;
  };
  for (const mlp::Layer& layer : net.network.layers) {
    for (std::size_t unit = 0; unit < layer.units; ++unit) {
      expect_slope(layer.bias(unit));
      for (std::size_t input = unit % 3; input < layer.inputs; input += 3)
        expect_slope(layer.weight(input, unit));
    }
  }
}

TEST(MlpNetwork, GradientMatchesFiniteDifferences) {
  for (const Activation activation : {Activation::relu, Activation::tanh, Activation::logistic}) {
    for (const Output output : {Output::linear, Output::logistic, Output::softmax}) {
      SCOPED_TRACE(
          fmt::format("activation {}, output {}", static_cast<int>(activation), static_cast<int>(output)));
      const std::size_t outputs = output == Output::softmax ? 3 : 1;
      expect_true_gradient({{4, outputs}, activation, output, 2});
      expect_true_gradient({{8, 2, 1, outputs}, activation, output, 1});
      expect_true_gradient({{3, 57, 9, outputs}, activation, output, 13});
    }
  }
}

/// Follows a bias and a weight, whose gradients are `slopes` in turn, with decay 0.1, momentum 0.8, rate
/// 0.05.
void expect_textbook_steps(mlp::Optimizer optimizer) {
  mlp::Network network(std::vector<std::size_t>{1, 1}, Activation::relu, Output::linear);
  std::ranges::fill(network.weights, 1);
  mlp::Moments moments(network);
  arma::vec expected{1, 1};
  arma::vec first(2);
  arma::vec second(2);
  int step = 0;
  for (const double slope : {0.3, -2.0, 0.7, 0.0}) {
    mlp::descend(network, AlignedVector(network.weights.size(), slope), {optimizer, 0.8, 0.1}, 0.05, moments);
    const arma::vec gradient{slope, slope + 0.1 * expected[1]};
    ++step;
    if (optimizer == mlp::Optimizer::sgd) {
      first = 0.8 * first + gradient;
      expected -= 0.05 * first;
    } else {
      first = 0.8 * first + 0.2 * gradient;
      second = 0.999 * second + 0.001 * arma::square(gradient);
      expected -= 0.05 * first / (1 - std::pow(0.8, step)) /
                  (arma::sqrt(second / (1 - std::pow(0.999, step))) + 1e-8);
    }
    EXPECT_NEAR(network.weights[network.layers[0].bias(0)], expected[0], 1e-13);
    EXPECT_NEAR(network.weights[network.layers[0].weight(0, 0)], expected[1], 1e-13);
  }
}

TEST(MlpNetwork, SgdTakesTheTextbookSteps) { expect_textbook_steps(mlp::Optimizer::sgd); }
TEST(MlpNetwork, AdamTakesTheTextbookSteps) { expect_textbook_steps(mlp::Optimizer::adam); }

}  // namespace
}  // namespace moviola::test

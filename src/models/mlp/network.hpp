#pragma once

#include <span>
#include <vector>

#include "numeric/aligned_vector.hpp"

namespace moviola::mlp {

enum class Activation { relu, tanh, logistic };
enum class Output { linear, logistic, softmax };

/// Its weights are a row of biases and then a row per input, each with a column per unit.
struct Layer {
  std::size_t inputs = 0;
  std::size_t units = 0;
  std::size_t stride = 0;  ///< The units, padded. What the padding holds reaches no result.
  std::size_t offset = 0;  ///< In Network::weights.

  [[nodiscard]] std::size_t bias(std::size_t unit) const { return offset + unit; }
  [[nodiscard]] std::size_t weight(std::size_t input, std::size_t unit) const {
    return offset + (input + 1) * stride + unit;
  }
  [[nodiscard]] std::size_t end() const { return weight(inputs, 0); }
};

struct Network {
  /// With weights of zero. `widths` are those of the inputs, the hidden layers and the output.
  Network(std::span<const std::size_t> widths, Activation hidden_activation, Output output_kind);

  Activation activation;
  Output output;
  std::vector<Layer> layers;
  AlignedVector weights;
};

/// A row for each sample of a batch. A 1 stands just before each row, so that biases are ordinary weights.
class Signals {
 public:
  Signals(std::size_t rows, std::size_t width);
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] double* row(std::size_t index) { return values_.data() + index * stride_ + kLineDoubles; }

 private:
  std::size_t stride_;
  AlignedVector values_;
};

/// Room to pass up to `rows` samples through a network.
struct Batch {
  Batch(const Network& network, std::size_t rows);

  std::vector<Signals> values;  ///< The inputs, then each layer's outputs.
  std::vector<Signals> deltas;  ///< For each layer, the loss's derivatives by the units' weighted sums.
  std::vector<double> targets;  ///< For softmax, the position of the class.
  std::vector<double> row_weights;
  AlignedVector transposed;
};

/// Fills `batch.values` from its first `rows` inputs. A row's bits do not depend on the rows around it.
void forward(const Network& network, Batch& batch, std::size_t rows);

/// After `forward`: returns the weighted sum of the losses, and fills the last deltas for the mean loss. The
/// loss is half the squared error, or for softmax the cross-entropy.
double compare(const Network& network, Batch& batch, std::size_t rows);

/// After `compare`: the gradient of the mean loss, laid out like the weights.
void backward(const Network& network, Batch& batch, std::size_t rows, AlignedVector& gradient);

enum class Optimizer { adam, sgd };

struct Descent {
  Optimizer optimizer = Optimizer::adam;
  double momentum = 0;
  double weight_decay = 0;
};

/// What the optimiser remembers from step to step.
struct Moments {
  explicit Moments(const Network& network) : first(network.weights.size()), second(first) {}

  AlignedVector first;
  AlignedVector second;
  double first_weight = 0;  ///< The total weight of the gradients in each of Adam's averages.
  double second_weight = 0;
};

void descend(Network& network, const AlignedVector& gradient, const Descent& descent, double rate,
             Moments& moments);

}  // namespace moviola::mlp

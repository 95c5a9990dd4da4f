#include "models/mlp/network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace moviola::mlp {

Network::Network(std::span<const std::size_t> widths, Activation hidden_activation, Output output_kind)
    : activation(hidden_activation), output(output_kind) {
  for (std::size_t layer = 0; layer + 1 < widths.size(); ++layer) {
    layers.push_back({widths[layer], widths[layer + 1], pad_to_lines(widths[layer + 1]),
                      layer > 0 ? layers.back().end() : 0});
  }
  weights.resize(layers.back().end());
}

Signals::Signals(std::size_t rows, std::size_t width)
    : stride_(kLineDoubles + pad_to_lines(width)), values_(rows * stride_) {
  for (std::size_t index = 0; index < rows; ++index) row(index)[-1] = 1;
}

Batch::Batch(const Network& network, std::size_t rows) : targets(rows), row_weights(rows, 1) {
  values.emplace_back(rows, network.layers.front().inputs);
  std::size_t largest = 0;
  for (const Layer& layer : network.layers) {
    values.emplace_back(rows, layer.units);
    deltas.emplace_back(rows, layer.units);
    if (layer.offset > 0) largest = std::max(largest, layer.units * pad_to_lines(layer.inputs));
  }
  transposed.resize(largest);
}

double compare(const Network& network, Batch& batch, std::size_t rows) {
  const double per_row = 1.0 / rows;
  double loss = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const double weight = batch.row_weights[row];
    const double share = per_row * weight;
    const double* outputs = batch.values.back().row(row);
    double* deltas = batch.deltas.back().row(row);
    if (network.output == Output::softmax) {
      const auto target = static_cast<std::size_t>(batch.targets[row]);
      for (std::size_t unit = 0; unit < network.layers.back().units; ++unit) {
        deltas[unit] = share * (outputs[unit] - (unit == target ? 1 : 0));
      }
      loss -= weight * std::log(std::max(outputs[target], std::numeric_limits<double>::min()));
    } else {
      const double error = outputs[0] - batch.targets[row];
      deltas[0] =
          share * (network.output == Output::logistic ? error * outputs[0] * (1 - outputs[0]) : error);
      loss += weight * (error * error / 2);
    }
  }
  return loss;
}

}  // namespace moviola::mlp

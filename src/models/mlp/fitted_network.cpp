#include "models/mlp/fitted_network.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "numeric/matrix_json.hpp"

namespace moviola::mlp {
namespace {

template <class T>
using Words = std::initializer_list<std::pair<std::string_view, T>>;

const Words<Output> kOutputs = {
    {"linear", Output::linear}, {"logistic", Output::logistic}, {"softmax", Output::softmax}};

template <class T>
std::string_view word_of(Words<T> words, T value) {
  return std::ranges::find(words, value, &std::pair<std::string_view, T>::second)->first;
}

template <class T>
T value_of(Words<T> words, const Json& saved, const std::string& key) {
  const auto word = saved.at(key).get<std::string>();
  const auto found = std::ranges::find(words, word, &std::pair<std::string_view, T>::first);
  if (found == words.end()) throw InputError(fmt::format("unknown mlp {} '{}'", key, word));
  return found->second;
}

}  // namespace

FittedModelPtr FittedNetwork::restore(const Json& saved, arma::uword inputs) {
  std::vector<std::size_t> widths{inputs};
  std::vector<std::pair<arma::vec, arma::mat>> layers;
  for (const Json& layer : saved.at("layers")) {
    const arma::vec biases = vector_from_json(layer.at("biases"));
    if (biases.empty()) throw InputError("a layer of the mlp has no units");
    layers.emplace_back(biases, matrix_from_json(layer.at("weights"), widths.back(), biases.n_elem));
    widths.push_back(biases.n_elem);
  }
  const Output output = value_of(kOutputs, saved, "output");
  if (layers.empty() || (output != Output::softmax && widths.back() != 1)) {
    throw InputError("an mlp must end in a layer of one unit, or in a softmax");
  }
  Network network(widths, value_of(kActivations, saved, "activation"), output);
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const Layer& layer = network.layers[index];
    const auto& [biases, weights] = layers[index];
    for (std::size_t unit = 0; unit < layer.units; ++unit) {
      network.weights[layer.bias(unit)] = biases[unit];
      for (std::size_t input = 0; input < layer.inputs; ++input) {
        network.weights[layer.weight(input, unit)] = weights(unit, input);
      }
    }
  }
  return std::make_shared<FittedNetwork>(std::move(network));
}

Predictions FittedNetwork::predict(const Inputs& inputs) const {
  constexpr std::size_t kRowsAtOnce = 32;
  const arma::mat& x = inputs.x;
  arma::mat outputs(x.n_rows, network_.layers.back().units);
  Batch batch(network_, std::min<std::size_t>(kRowsAtOnce, x.n_rows));
  for (std::size_t first = 0; first < x.n_rows; first += kRowsAtOnce) {
    const std::size_t rows = std::min<std::size_t>(kRowsAtOnce, x.n_rows - first);
    for (std::size_t input = 0; input < network_.layers.front().inputs; ++input) {
      for (std::size_t row = 0; row < rows; ++row) batch.values[0].row(row)[input] = x(first + row, input);
    }
    forward(network_, batch, rows);
    for (std::size_t unit = 0; unit < outputs.n_cols; ++unit) {
      for (std::size_t row = 0; row < rows; ++row)
        outputs.at(first + row, unit) = batch.values.back().row(row)[unit];
    }
  }
  if (network_.output == Output::softmax) return {.probabilities = std::move(outputs)};
  return {.value = outputs.col(0)};
}

Json FittedNetwork::save() const {
  Json layers = Json::array();
  for (const Layer& layer : network_.layers) {
    const arma::mat padded(&network_.weights[layer.offset], layer.stride, layer.inputs + 1);
    const arma::mat units = padded.head_rows(layer.units);
    layers.push_back({{"weights", matrix_to_json(units.tail_cols(layer.inputs))},
                      {"biases", vector_to_json(units.col(0))}});
  }
  return {{"type", "mlp"},
          {"activation", word_of(kActivations, network_.activation)},
          {"output", word_of(kOutputs, network_.output)},
          {"layers", std::move(layers)}};
}

}  // namespace moviola::mlp

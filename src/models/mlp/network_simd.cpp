#include <algorithm>
#include <cmath>

#include "models/mlp/network.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/mlp/network_simd.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::mlp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, kLineDoubles> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

/// result = left * right. The rows of `right` and `result` are padded; `left` may be read transposed.
/// BLAS is no help here: on matrices this small it spends its time packing them and taking a lock.
struct Product {
  const double* left;
  std::size_t left_row_step;
  std::size_t left_depth_step;
  const double* right;
  std::size_t right_stride;
  double* result;
  std::size_t result_stride;
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
};

/// A tile of the result stays in registers, and each of its elements is summed in the same order.
template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void multiply_tile(const Product& product, std::size_t first_row, std::size_t first_column) {
  Vector sums[kRows][kVectors];
  for (auto& row : sums) {
    for (Vector& sum : row) sum = hn::Zero(kTag);
  }
  const double* left = product.left + first_row * product.left_row_step;
  const double* right = product.right + first_column;
  for (std::size_t k = 0; k < product.depth; ++k) {
    Vector factors[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) factors[v] = hn::Load(kTag, right + v * kLanes);
    for (std::size_t row = 0; row < kRows; ++row) {
      const Vector scale = hn::Set(kTag, left[row * product.left_row_step]);
      for (std::size_t v = 0; v < kVectors; ++v) sums[row][v] = hn::MulAdd(scale, factors[v], sums[row][v]);
    }
    left += product.left_depth_step;
    right += product.right_stride;
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    double* result = product.result + (first_row + row) * product.result_stride + first_column;
    for (std::size_t v = 0; v < kVectors; ++v) hn::Store(sums[row][v], kTag, result + v * kLanes);
  }
}

/// Covers the columns from `column` on with tiles as wide as fit.
template <std::size_t kVectors>
HWY_INLINE void multiply_columns(const Product& product, std::size_t column) {
  constexpr std::size_t kRows = kVectors == 1 ? 8 : 4;
  for (; column + (kVectors - 1) * kLanes < product.columns; column += kVectors * kLanes) {
    std::size_t row = 0;
    for (; row + kRows <= product.rows; row += kRows) multiply_tile<kRows, kVectors>(product, row, column);
    for (; row < product.rows; ++row) multiply_tile<1, kVectors>(product, row, column);
  }
  if constexpr (kVectors > 1) multiply_columns<kVectors / 2>(product, column);
}

/// Instruction sets with the widest vectors also have twice the registers.
HWY_INLINE void multiply(const Product& product) {
  multiply_columns<(kLanes == kLineDoubles ? 4 : 2)>(product, 0);
}

HWY_INLINE Vector logistic(Vector sum) {
  const Vector one = hn::Set(kTag, 1.0);
  const Vector limit = hn::Set(kTag, 700.0);  // Exp overflows soon after.
  return one / (one + hn::Exp(kTag, hn::Min(hn::Neg(sum), limit)));
}

HWY_INLINE Vector activated(Activation activation, Vector sum) {
  if (activation == Activation::relu) return hn::Max(sum, hn::Zero(kTag));
  if (activation == Activation::logistic) return logistic(sum);
  return hn::MulSub(hn::Set(kTag, 2.0), logistic(sum + sum), hn::Set(kTag, 1.0));
}

/// `delta` times the activation's slope where it gives `value`.
HWY_INLINE Vector through_slope(Activation activation, Vector value, Vector delta) {
  const Vector one = hn::Set(kTag, 1.0);
  if (activation == Activation::relu) return hn::IfThenElseZero(value > hn::Zero(kTag), delta);
  if (activation == Activation::logistic) return delta * value * (one - value);
  return delta * hn::NegMulAdd(value, value, one);
}

HWY_INLINE void activate(Activation activation, Signals& signals, std::size_t rows, std::size_t units) {
  for (std::size_t row = 0; row < rows; ++row) {
    double* values = signals.row(row);
    for (std::size_t at = 0; at < units; at += kLanes) {
      hn::Store(activated(activation, hn::Load(kTag, values + at)), kTag, values + at);
    }
  }
}

void softmax(std::span<double> values) {
  const double largest = *std::max_element(values.begin(), values.end());
  double total = 0;
  for (double& value : values) total += value = std::exp(value - largest);
  for (double& value : values) value /= total;
}

void forward_pass(const Network& network, Batch& batch, std::size_t rows) {
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    const Layer& layer = network.layers[index];
    Signals& inputs = batch.values[index];
    Signals& outputs = batch.values[index + 1];
    multiply({inputs.row(0) - 1, inputs.stride(), 1, &network.weights[layer.offset], layer.stride,
              outputs.row(0), outputs.stride(), rows, layer.inputs + 1, layer.units});
    const bool hidden = index + 1 < network.layers.size();
    if (hidden || network.output == Output::logistic) {
      activate(hidden ? network.activation : Activation::logistic, outputs, rows, layer.units);
    } else if (network.output == Output::softmax) {
      for (std::size_t row = 0; row < rows; ++row) softmax({outputs.row(row), layer.units});
    }
  }
}

/// earlier = deltas * weights', as a dot product for each element. The deltas' padding is zero.
HWY_INLINE void send_back_by_dots(const Layer& layer, const double* weights, Signals& deltas,
                                  Signals& earlier, std::size_t rows) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t input = 0; input < layer.inputs; ++input) {
      Vector sum = hn::Zero(kTag);
      for (std::size_t at = 0; at < layer.units; at += kLanes) {
        sum = hn::MulAdd(hn::Load(kTag, weights + input * layer.stride + at),
                         hn::Load(kTag, deltas.row(row) + at), sum);
      }
      earlier.row(row)[input] = hn::GetLane(hn::SumOfLanes(kTag, sum));
    }
  }
}

HWY_INLINE void transpose(const Layer& layer, const double* weights, double* HWY_RESTRICT result) {
  const std::size_t stride = pad_to_lines(layer.inputs);
  for (std::size_t unit = 0; unit < layer.units; ++unit) {
    double* row = result + unit * stride;
    hn::Store(hn::Zero(kTag), kTag, row + (layer.inputs - 1) / kLanes * kLanes);
    for (std::size_t input = 0; input < layer.inputs; ++input)
      row[input] = weights[input * layer.stride + unit];
  }
}

/// Fills the deltas of the layer before `index`.
HWY_INLINE void propagate(const Network& network, Batch& batch, std::size_t rows, std::size_t index) {
  constexpr std::size_t kRowsWorthTransposing = 4;
  const Layer& layer = network.layers[index];
  const double* weights = &network.weights[layer.weight(0, 0)];
  Signals& deltas = batch.deltas[index];
  Signals& earlier = batch.deltas[index - 1];
  if (rows < kRowsWorthTransposing) {
    send_back_by_dots(layer, weights, deltas, earlier, rows);
  } else {
    transpose(layer, weights, batch.transposed.data());
    multiply({deltas.row(0), deltas.stride(), 1, batch.transposed.data(), pad_to_lines(layer.inputs),
              earlier.row(0), earlier.stride(), rows, layer.units, layer.inputs});
  }
  const Activation activation = network.activation;
  const std::size_t width = layer.inputs;
  for (std::size_t row = 0; row < rows; ++row) {
    const double* values = batch.values[index].row(row);
    double* sums = earlier.row(row);
    for (std::size_t at = 0; at < width; at += kLanes) {
      hn::Store(through_slope(activation, hn::Load(kTag, values + at), hn::Load(kTag, sums + at)), kTag,
                sums + at);
    }
  }
}

void backward_pass(const Network& network, Batch& batch, std::size_t rows, double* gradient) {
  for (std::size_t index = network.layers.size(); index-- > 0;) {
    if (index > 0) propagate(network, batch, rows, index);
    const Layer& layer = network.layers[index];
    Signals& inputs = batch.values[index];
    Signals& deltas = batch.deltas[index];
    multiply({inputs.row(0) - 1, 1, inputs.stride(), deltas.row(0), deltas.stride(), gradient + layer.offset,
              layer.stride, layer.inputs + 1, rows, layer.units});
  }
}

/// Subtracts `change(position, gradient)` from each weight, with the decay added to the gradient.
template <class Change>
HWY_INLINE void change_weights(Network& network, const double* gradient, double weight_decay, Change change) {
  double* weights = network.weights.data();
  for (const Layer& layer : network.layers) {
    const std::size_t biases_end = layer.weight(0, 0);
    for (std::size_t at = layer.offset, end = layer.end(); at < end; at += kLanes) {
      const Vector weight = hn::Load(kTag, weights + at);
      const Vector decay = hn::Set(kTag, at < biases_end ? 0 : weight_decay);
      hn::Store(weight - change(at, hn::MulAdd(decay, weight, hn::Load(kTag, gradient + at))), kTag,
                weights + at);
    }
  }
}

void take_step(Network& network, const double* gradient, const Descent& descent, double rate,
               Moments& moments) {
  // The moments of a dead unit would otherwise decay into subnormal numbers, which are very slow.
  const Vector floor = hn::Set(kTag, 1e-100);
  const Vector momentum = hn::Set(kTag, descent.momentum);
  double* first = moments.first.data();
  double* second = moments.second.data();
  if (descent.optimizer == Optimizer::sgd) {
    const Vector size = hn::Set(kTag, rate);
    change_weights(network, gradient, descent.weight_decay, [&](std::size_t at, Vector slope) HWY_ATTR {
      const Vector velocity = hn::MulAdd(momentum, hn::Load(kTag, first + at), floor) + slope;
      hn::Store(velocity, kTag, first + at);
      return size * velocity;
    });
    return;
  }
  // Kingma and Ba (2015), algorithm 1, on weighted sums in place of averages.
  constexpr double kSecondDecay = 0.999;
  constexpr double kEpsilon = 1e-8;
  moments.first_weight = descent.momentum * moments.first_weight + 1;
  moments.second_weight = kSecondDecay * moments.second_weight + 1;
  const Vector size = hn::Set(kTag, rate * std::sqrt(moments.second_weight) / moments.first_weight);
  const Vector epsilon = hn::Set(kTag, kEpsilon * std::sqrt(moments.second_weight));
  change_weights(network, gradient, descent.weight_decay, [&](std::size_t at, Vector slope) HWY_ATTR {
    const Vector sum = hn::MulAdd(momentum, hn::Load(kTag, first + at), floor) + slope;
    const Vector squares =
        hn::MulAdd(hn::Set(kTag, kSecondDecay), hn::Load(kTag, second + at), hn::MulAdd(slope, slope, floor));
    hn::Store(sum, kTag, first + at);
    hn::Store(squares, kTag, second + at);
    return size * sum / (hn::Sqrt(squares) + epsilon);
  });
}

}  // namespace moviola::mlp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola::mlp {

HWY_EXPORT(forward_pass);
HWY_EXPORT(backward_pass);
HWY_EXPORT(take_step);

void forward(const Network& network, Batch& batch, std::size_t rows) {
  HWY_DYNAMIC_DISPATCH(forward_pass)(network, batch, rows);
}

void backward(const Network& network, Batch& batch, std::size_t rows, AlignedVector& gradient) {
  HWY_DYNAMIC_DISPATCH(backward_pass)(network, batch, rows, gradient.data());
}

void descend(Network& network, const AlignedVector& gradient, const Descent& descent, double rate,
             Moments& moments) {
  HWY_DYNAMIC_DISPATCH(take_step)(network, gradient.data(), descent, rate, moments);
}

}  // namespace moviola::mlp
#endif

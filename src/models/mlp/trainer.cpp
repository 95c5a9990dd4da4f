#include "models/mlp/trainer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace moviola::mlp {

Trainer::Trainer(Network network, const Options& options, const Examples& examples, Rows rows, Random random)
    : network_(std::move(network)),
      options_(options),
      examples_(examples),
      rows_(std::move(rows)),
      random_(random),
      batch_size_(std::min(options.batch_size, rows_.size())),
      batch_(network_, batch_size_),
      gradient_(network_.weights.size()),
      moments_(network_) {
  draw_weights();
  loss_scale_ = sampled_loss();
  if (network_.output != Output::softmax) {
    loss_scale_ += arma::dot(examples.weights % examples.targets, examples.targets) / examples.targets.n_elem;
  }
}

void Trainer::draw_weights() {
  for (const Layer& layer : network_.layers) {
    // The range of Glorot and Bengio (2010), halved for hidden layers: that overfits less on noisy tables.
    // A logistic unit has a quarter of the slope of tanh.
    const bool hidden = &layer != &network_.layers.back();
    const double gain = !hidden ? 1 : network_.activation == Activation::logistic ? 2 : 0.5;
    const double range = options_.init_range.value_or(gain * std::sqrt(6.0 / (layer.inputs + layer.units)));
    for (std::size_t unit = 0; unit < layer.units; ++unit) {
      if (options_.init_range) network_.weights[layer.bias(unit)] = random_.uniform(-range, range);
      for (std::size_t input = 0; input < layer.inputs; ++input) {
        network_.weights[layer.weight(input, unit)] = random_.uniform(-range, range);
      }
    }
  }
  if (options_.init_range || !options_.early_stopping) return;

  // The network starts as the best constant, so that stopping at once is the answer to inputs of pure noise.
  const Layer& last = network_.layers.back();
  std::fill(network_.weights.begin() + last.offset, network_.weights.end(), 0);
  double* biases = &network_.weights[last.offset];
  const bool classifies = network_.output == Output::softmax;
  const double total = total_weight(rows_);
  for (const std::uint32_t row : rows_) {
    const double weight = examples_.weights[row];
    const double target = examples_.targets[row];
    biases[classifies ? static_cast<std::size_t>(target) : 0] +=
        classifies ? weight : weight * target / total;
  }
  if (network_.output == Output::logistic) {
    const double mean = std::clamp(biases[0], 0.01, 0.99);
    biases[0] = std::log(mean / (1 - mean));
  } else if (classifies) {
    for (double& bias : std::span(biases, last.units)) bias = std::log((bias + 0.5) / total);
  }
}

double Trainer::present(std::span<const std::uint32_t> rows) {
  stop_if_requested(examples_.stop);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::copy_n(examples_.inputs.colptr(rows[index]), examples_.inputs.n_rows, batch_.values[0].row(index));
    batch_.targets[index] = examples_.targets[rows[index]];
    batch_.row_weights[index] = examples_.weights[rows[index]];
  }
  forward(network_, batch_, rows.size());
  return compare(network_, batch_, rows.size());
}

void Trainer::learn(std::size_t rows, double rate) {
  backward(network_, batch_, rows, gradient_);
  descend(network_, gradient_, options_.descent, rate, moments_);
}

void Trainer::run_epoch(double rate) {
  if (options_.shuffle) random_.shuffle(std::span(rows_));
  double loss = 0;
  for (std::size_t first = 0; first < rows_.size(); first += batch_size_) {
    const std::size_t count = std::min(batch_size_, rows_.size() - first);
    loss += present({&rows_[first], count});
    learn(count, rate);
  }
  // The first steps may overshoot a long way and recover.
  constexpr double kExplosion = 1e6;
  require_loss_below(kExplosion, loss / rows_.size());
}

std::size_t Trainer::run_one_at_a_time() {
  if (options_.shuffle) random_.shuffle(std::span(rows_));
  const auto is_settled = [&](const std::uint32_t& row) {
    require_loss_below(std::numeric_limits<double>::max(), present({&row, 1}));
    return std::ranges::all_of(std::span(batch_.deltas.back().row(0), network_.layers.back().units),
                               [&](double delta) { return std::abs(delta) < options_.tolerance; });
  };
  std::size_t capped_rows = 0;
  for (const std::uint32_t row : rows_) {
    for (int step = 0; !is_settled(row); ++step) {
      if (step == options_.max_steps) {
        ++capped_rows;
        break;
      }
      learn(1, options_.learning_rate);
    }
  }
  return capped_rows;
}

double Trainer::mean_loss(std::span<const std::uint32_t> rows) {
  double loss = 0;
  for (std::size_t first = 0; first < rows.size(); first += batch_size_) {
    loss += present(rows.subspan(first, std::min(batch_size_, rows.size() - first)));
  }
  return loss / total_weight(rows);
}

double Trainer::total_weight(std::span<const std::uint32_t> rows) const {
  double total = 0;
  for (const std::uint32_t row : rows) total += examples_.weights[row];
  return total;
}

double Trainer::sampled_loss() {
  constexpr std::size_t kSampledRows = 256;
  return mean_loss({rows_.data(), std::min(kSampledRows, rows_.size())});
}

void Trainer::require_no_divergence() {
  constexpr double kFarWorse = 100;
  // A saturated unit can hide an infinite weight from the loss.
  const bool finite =
      std::ranges::all_of(network_.weights, [](double weight) { return std::isfinite(weight); });
  // A sample can be ruled by one far row, so all rows have the last word.
  if (finite && !has_grown(kFarWorse, sampled_loss())) return;
  require_loss_below(kFarWorse, finite ? mean_loss(rows_) : arma::datum::nan);
}

bool Trainer::has_grown(double growth, double loss) const {
  return !std::isfinite(loss) || loss / growth > loss_scale_ + std::numeric_limits<double>::epsilon();
}

void Trainer::require_loss_below(double growth, double loss) const {
  if (!has_grown(growth, loss)) return;
  throw FitError(
      fmt::format("mlp diverged at learning_rate {}; try a tenth of it, with scaled inputs and target",
                  options_.learning_rate));
}

}  // namespace moviola::mlp

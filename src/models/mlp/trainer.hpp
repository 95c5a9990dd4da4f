#pragma once

#include <cstdint>
#include <stop_token>

#include "models/mlp/options.hpp"
#include "models/model.hpp"

namespace moviola::mlp {

/// Samples with each one's inputs side by side in memory.
struct Examples {
  explicit Examples(const Samples& samples)
      : inputs(samples.x.t()),
        targets(samples.y),
        weights(samples.weights.empty() ? arma::vec(arma::ones(targets.n_elem)) : samples.weights),
        stop(samples.stop) {}

  arma::mat inputs;  ///< A column per sample.
  const arma::vec& targets;
  arma::vec weights;
  std::stop_token stop;
};

/// One network on its way through training.
class Trainer {
 public:
  /// Draws the weights of `network`, which will learn from `rows` of the examples.
  Trainer(Network network, const Options& options, const Examples& examples, Rows rows, Random random);

  /// Visits every row once. Throws FitError if the loss explodes.
  void run_epoch(double rate);
  /// Stays with each row until its output delta is within the tolerance. Returns how many rows hit the cap.
  std::size_t run_one_at_a_time();
  /// Throws FitError if training has left the network far worse than it started.
  void require_no_divergence();

  double mean_loss(std::span<const std::uint32_t> rows);
  [[nodiscard]] const Network& network() const { return network_; }

 private:
  void draw_weights();
  /// Returns the summed loss.
  double present(std::span<const std::uint32_t> rows);
  void learn(std::size_t rows, double rate);
  double sampled_loss();
  [[nodiscard]] double total_weight(std::span<const std::uint32_t> rows) const;
  [[nodiscard]] bool has_grown(double growth, double loss) const;
  void require_loss_below(double growth, double loss) const;

  Network network_;
  const Options& options_;
  const Examples& examples_;
  Rows rows_;
  Random random_;
  std::size_t batch_size_;
  Batch batch_;
  AlignedVector gradient_;
  Moments moments_;
  double loss_scale_ = 0;
};

}  // namespace moviola::mlp

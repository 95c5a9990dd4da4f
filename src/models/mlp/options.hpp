#pragma once

#include <optional>
#include <vector>

#include "models/mlp/network.hpp"

namespace moviola::mlp {

enum class Schedule { epochs, one_at_a_time };

/// The keys of `mlp`, which mlp.cpp describes.
struct Options {
  std::vector<int> hidden;
  Activation activation = Activation::relu;
  std::optional<Output> output;  ///< Without one, the kind of target decides.
  Descent descent;
  double learning_rate = 0;
  std::size_t batch_size = 0;
  int epochs = 0;
  bool early_stopping = false;
  double validation = 0;
  std::optional<int> patience;
  std::optional<double> init_range;
  bool shuffle = true;
  Schedule schedule = Schedule::epochs;
  double tolerance = 0;
  int max_steps = 0;
};

}  // namespace moviola::mlp

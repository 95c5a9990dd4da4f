#pragma once

#include "models/mlp/options.hpp"
#include "models/model.hpp"

namespace moviola::mlp {

/// Early stopping trains at most so many networks side by side.
inline constexpr std::size_t kMostFolds = 5;

struct Trained {
  Network network;
  std::size_t epochs = 0;  ///< That made `network`.
  std::string cap_reached;
};

/// Trains a network shaped like `blank` for as long as the options say.
Trained train(const Network& blank, const Options& options, const Samples& samples, const Random& random);

}  // namespace moviola::mlp

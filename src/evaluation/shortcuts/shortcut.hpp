#pragma once

#include <optional>

#include "evaluation/pipeline/fitting.hpp"

namespace moviola {

struct ShortcutFit {
  std::shared_ptr<const PreparedFold> fold;  ///< Without its training samples.
  Fit fit;
};

/// Least squares with a given ridge, without a matrix of the fold's training rows. Nothing for another model,
/// or where no shortcut is safe or worth it. Which is taken depends on the data, the split and the pipeline
/// alone, and so never on the other cells, the threads or what a memo kept.
std::optional<ShortcutFit> fit_by_shortcut(const FoldTask& task, const Pipeline& pipeline);

}  // namespace moviola

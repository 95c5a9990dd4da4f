#pragma once

#include <functional>
#include <vector>

#include "core/random.hpp"
#include "core/registry.hpp"

namespace moviola {

/// A place in the unit cube, with a coordinate per tuned key.
using Point = std::vector<double>;

struct SearchSpace {
  /// How many values each coordinate has, in equal parts of [0, 1]; 0 for a continuous one.
  std::vector<std::size_t> levels;
  /// Lower is better; infinite where training fails. The caller keeps the best point that it was asked about.
  std::function<double(const Point&)> loss;
  /// Called after each step, for the convergence curve.
  std::function<void()> step_done;
};

struct Search {
  std::function<void(const SearchSpace&, Random)> run;
  /// How many points `run` asks about.
  std::function<double(const std::vector<std::size_t>& levels)> candidates;
};

const Registry<Component<Search>>& searches();

}  // namespace moviola

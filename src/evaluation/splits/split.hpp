#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "core/registry.hpp"
#include "evaluation/problem.hpp"

namespace moviola {

class Split;
using SplitPtr = std::shared_ptr<const Split>;

class Split {
 public:
  virtual ~Split() = default;
  /// Throws FitError if `rows` cannot be split so.
  [[nodiscard]] virtual Partition partition(const Problem& problem, const Rows& rows,
                                            Random random) const = 0;
  /// The split for tuning inside a training fold. It keeps this one's groups, strata and order in time.
  [[nodiscard]] virtual SplitPtr inner(int folds) const = 0;
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual bool is_random() const { return false; }
  /// Whether the test rows follow the training rows.
  [[nodiscard]] virtual bool in_time_order() const { return true; }
  [[nodiscard]] virtual std::vector<Name> columns() const { return {}; }
  [[nodiscard]] virtual std::optional<Name> test_file() const { return std::nullopt; }
};

const Registry<Component<SplitPtr>>& splits();

}  // namespace moviola

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "core/cancellation.hpp"
#include "numeric/aligned_vector.hpp"

namespace moviola::lms {

/// How many directions the validation residuals are projected on, for a lower bound of their norm.
inline constexpr std::size_t kProbes = 3;
using PerProbe = std::array<double, kProbes>;

struct RowFacts {
  double target = 0;
  double max_rate = 0;
  PerProbe probes{};
};

/// Samples laid out for one update at a time.
struct Rows {
  std::size_t width = 0;   ///< The inputs and the constant.
  std::size_t stride = 0;  ///< The width, padded with zeros.
  AlignedVector inputs;
  std::vector<RowFacts> facts;

  Rows(std::size_t count, std::size_t row_width)
      : width(row_width), stride(pad_to_lines(width)), inputs(count * stride), facts(count) {}
  [[nodiscard]] double* row(std::size_t index) { return inputs.data() + index * stride; }
  [[nodiscard]] const double* row(std::size_t index) const { return inputs.data() + index * stride; }
};

struct Schedule {
  std::size_t training_rows = 0;     ///< Groups, copies and dates can give a restart more or fewer.
  std::size_t updates = 0;           ///< They go round the training rows.
  std::size_t scoring_interval = 1;  ///< The last update is scored, and every so-manyth before it.
  double first_weight = 0;
  double first_rate = 0;
  double decay = 1;           ///< Multiplies the rate after each update.
  bool limits_steps = false;  ///< No update then moves a row's prediction past its target.
  bool splits_blindly =
      false;  ///< As the quiniela paper does: it may part copies and groups, and mixes dates.
};

/// |matrix w - offset|^2 is at most the scaled squared error of the weights w on a restart's validation rows.
struct Bound {
  AlignedVector matrix;  ///< A padded row per probe.
  PerProbe offset{};
};

/// The weights after each update are not kept: they follow from `steps`.
struct Restart {
  std::vector<std::uint32_t> order;  ///< The training rows, then the validation rows.
  std::size_t training_rows = 0;
  Bound bound;
  std::vector<double> steps;         ///< Update t added steps[t] times its row to the weights.
  std::vector<double> lower_bounds;  ///< The bound after each update; infinite for one that is not scored.
  double lowest_bound = 0;
  double squared_training_errors = 0;

  [[nodiscard]] std::span<const std::uint32_t> validation() const {
    return std::span(order).subspan(training_rows);
  }
};

AlignedVector first_weights(const Rows& rows, const Schedule& schedule);

/// With P the probes of the `chosen` rows: P'X and P'y, and in `gram` P'P.
Bound project_on_probes(const Rows& rows, std::span<const std::uint32_t> chosen,
                        std::array<PerProbe, kProbes>& gram);

/// Makes every update of the restarts, given their orders and bounds.
void train(const Rows& rows, const Schedule& schedule, std::span<Restart> restarts,
           const std::stop_token& stop);

/// Takes `weights` from their value after `from` updates to that after `to`.
void replay(const Rows& rows, const Restart& restart, std::size_t from, std::size_t to,
            AlignedVector& weights);

/// The sum over the `chosen` rows, or a part of it that is at least `limit`.
double squared_error(const Rows& rows, std::span<const std::uint32_t> chosen, const AlignedVector& weights,
                     double limit);

}  // namespace moviola::lms

#include <algorithm>
#include <limits>

#include "models/lms/passes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/lms/passes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::lms::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, kLineDoubles> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

HWY_INLINE double total(Vector lanes) { return hn::GetLane(hn::SumOfLanes(kTag, lanes)); }

HWY_INLINE double residual(const Rows& rows, std::size_t index, const double* weights) {
  const double* row = rows.row(index);
  Vector sum = hn::Zero(kTag);
  for (std::size_t at = 0; at < rows.width; at += kLanes) {
    sum = hn::MulAdd(hn::Load(kTag, weights + at), hn::Load(kTag, row + at), sum);
  }
  return rows.facts[index].target - total(sum);
}

Bound project_rows(const Rows& rows, std::span<const std::uint32_t> chosen,
                   std::array<PerProbe, kProbes>& gram) {
  Bound projection{.matrix = AlignedVector(kProbes * rows.stride)};
  for (std::size_t at = 0; at < rows.width; at += kLanes) {
    Vector sums[kProbes];
    for (Vector& sum : sums) sum = hn::Zero(kTag);
    for (const std::uint32_t index : chosen) {
      const Vector inputs = hn::Load(kTag, rows.row(index) + at);
      for (std::size_t probe = 0; probe < kProbes; ++probe) {
        sums[probe] = hn::MulAdd(hn::Set(kTag, rows.facts[index].probes[probe]), inputs, sums[probe]);
      }
    }
    for (std::size_t probe = 0; probe < kProbes; ++probe) {
      hn::Store(sums[probe], kTag, &projection.matrix[probe * rows.stride + at]);
    }
  }
  std::array<PerProbe, kProbes> products{};
  PerProbe offset{};
  for (const std::uint32_t index : chosen) {
    const RowFacts& facts = rows.facts[index];
    for (std::size_t probe = 0; probe < kProbes; ++probe) {
      offset[probe] += facts.probes[probe] * facts.target;
      for (std::size_t other = 0; other <= probe; ++other) {
        products[probe][other] += facts.probes[probe] * facts.probes[other];
      }
    }
  }
  gram = products;
  projection.offset = offset;
  return projection;
}

/// A restart in training, as plain pointers: a store to the weights would make the compiler load each member
/// of a container again.
struct Cursor {
  const std::uint32_t* order;
  const std::uint32_t* order_end;  ///< Of the training rows.
  const std::uint32_t* position;
  const double* row;  ///< Of the coming update.
  double* steps;
  double* lower_bounds;
  double* weights;
  const double* bound_matrix;
  PerProbe bound_offset;
  double lowest_bound = std::numeric_limits<double>::infinity();
  double squared_errors = 0;
};

struct Sweep {
  double bound;
  double next_prediction;
};

/// One sweep over the weights applies an update, takes the bound, and predicts the next row.
HWY_INLINE Sweep apply_update(const Cursor& cursor, double step, const double* next_row, std::size_t width,
                              std::size_t stride) {
  const double* row = cursor.row;
  const double* bound_matrix = cursor.bound_matrix;
  double* weights = cursor.weights;
  Vector prediction = hn::Zero(kTag);
  Vector projections[kProbes];
  for (Vector& projection : projections) projection = hn::Zero(kTag);
  std::size_t at = 0;
  do {
    const Vector moved =
        hn::MulAdd(hn::Set(kTag, step), hn::Load(kTag, row + at), hn::Load(kTag, weights + at));
    hn::Store(moved, kTag, weights + at);
    prediction = hn::MulAdd(moved, hn::Load(kTag, next_row + at), prediction);
    for (std::size_t probe = 0; probe < kProbes; ++probe) {
      projections[probe] =
          hn::MulAdd(moved, hn::Load(kTag, bound_matrix + probe * stride + at), projections[probe]);
    }
  } while ((at += kLanes) < width);
  double bound = 0;
  for (std::size_t probe = 0; probe < kProbes; ++probe) {
    const double length = total(projections[probe]) - cursor.bound_offset[probe];
    bound += length * length;
  }
  return {bound, total(prediction)};
}

void train_restarts(const Rows& rows, const Schedule& schedule, std::span<Restart> restarts,
                    const std::stop_token& stop) {
  const std::size_t width = rows.width;
  const std::size_t stride = rows.stride;
  const double* inputs = rows.inputs.data();
  const RowFacts* facts = rows.facts.data();
  double rate = schedule.first_rate;
  const auto plan_step = [&](Cursor& cursor, std::size_t update, std::uint32_t index, double error) {
    cursor.row = inputs + index * stride;
    cursor.steps[update] = std::min(rate, facts[index].max_rate) * error;
    cursor.squared_errors += error * error;
  };
  AlignedVector weights(restarts.size() * stride);
  std::vector<Cursor> cursors;
  cursors.reserve(restarts.size());
  for (Restart& restart : restarts) {
    restart.steps.resize(schedule.updates + 1);
    restart.lower_bounds.resize(schedule.updates);
    double* own = &weights[cursors.size() * stride];
    std::fill_n(own, width, schedule.first_weight);
    const std::uint32_t* order = restart.order.data();
    cursors.push_back({order, order + restart.training_rows, order, nullptr, restart.steps.data(),
                       restart.lower_bounds.data(), own, restart.bound.matrix.data(), restart.bound.offset});
    plan_step(cursors.back(), 0, restart.order[0], residual(rows, restart.order[0], own));
  }
  // An update waits for the one before it, so the restarts take turns and the processor overlaps them.
  for (std::size_t update = 0; update < schedule.updates; ++update) {
    stop_if_requested(stop);
    rate *= schedule.decay;
    const bool scored = (schedule.updates - 1 - update) % schedule.scoring_interval == 0;
    for (Cursor& cursor : cursors) {
      if (++cursor.position == cursor.order_end) cursor.position = cursor.order;
      const std::uint32_t index = *cursor.position;
      const Sweep sweep = apply_update(cursor, cursor.steps[update], inputs + index * stride, width, stride);
      const double bound = scored ? sweep.bound : std::numeric_limits<double>::infinity();
      cursor.lower_bounds[update] = bound;
      cursor.lowest_bound = bound < cursor.lowest_bound ? bound : cursor.lowest_bound;
      plan_step(cursor, update + 1, index, facts[index].target - sweep.next_prediction);
    }
  }
  for (std::size_t member = 0; member < restarts.size(); ++member) {
    restarts[member].lowest_bound = cursors[member].lowest_bound;
    restarts[member].squared_training_errors = cursors[member].squared_errors;
  }
}

void replay_steps(const Rows& rows, const Restart& restart, std::size_t from, std::size_t to,
                  double* HWY_RESTRICT weights) {
  const std::size_t width = rows.width;
  for (std::size_t update = from, position = from % restart.training_rows; update < to; ++update) {
    const Vector step = hn::Set(kTag, restart.steps[update]);
    const double* row = rows.row(restart.order[position]);
    for (std::size_t at = 0; at < width; at += kLanes) {
      hn::Store(hn::MulAdd(step, hn::Load(kTag, row + at), hn::Load(kTag, weights + at)), kTag, weights + at);
    }
    if (++position == restart.training_rows) position = 0;
  }
}

double sum_squared_errors(const Rows& rows, std::span<const std::uint32_t> chosen, const double* weights,
                          double limit) {
  double sum = 0;
  for (const std::uint32_t index : chosen) {
    const double error = residual(rows, index, weights);
    sum += error * error;
    if (sum >= limit) break;
  }
  return sum;
}

}  // namespace moviola::lms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola::lms {

HWY_EXPORT(project_rows);
HWY_EXPORT(train_restarts);
HWY_EXPORT(replay_steps);
HWY_EXPORT(sum_squared_errors);

AlignedVector first_weights(const Rows& rows, const Schedule& schedule) {
  AlignedVector weights(rows.stride);
  std::fill_n(weights.begin(), rows.width, schedule.first_weight);
  return weights;
}

Bound project_on_probes(const Rows& rows, std::span<const std::uint32_t> chosen,
                        std::array<PerProbe, kProbes>& gram) {
  return HWY_DYNAMIC_DISPATCH(project_rows)(rows, chosen, gram);
}

void train(const Rows& rows, const Schedule& schedule, std::span<Restart> restarts,
           const std::stop_token& stop) {
  HWY_DYNAMIC_DISPATCH(train_restarts)(rows, schedule, restarts, stop);
}

void replay(const Rows& rows, const Restart& restart, std::size_t from, std::size_t to,
            AlignedVector& weights) {
  HWY_DYNAMIC_DISPATCH(replay_steps)(rows, restart, from, to, weights.data());
}

double squared_error(const Rows& rows, std::span<const std::uint32_t> chosen, const AlignedVector& weights,
                     double limit) {
  return HWY_DYNAMIC_DISPATCH(sum_squared_errors)(rows, chosen, weights.data(), limit);
}

}  // namespace moviola::lms
#endif

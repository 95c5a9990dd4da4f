// The Kalman filter in the form of Morf, Sidhu and Kailath (1974), which Melard (1984, AS 197) uses for ARMA
// likelihoods: it updates two vectors in place of the covariance matrix. The state is the next `memory`
// forecasts. Each step waits for the one before, so the lanes of a vector hold different processes.
#include <algorithm>

#include "models/series/filter.hpp"
#include "numeric/fixed_width_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/series/filter_simd.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::arima::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

/// The variances of so many steps can be multiplied without overflow, and share one logarithm.
constexpr std::size_t kStepsAtOnce = 16;

class LaneFilter {
 public:
  LaneFilter(std::span<const Process> processes, std::size_t memory) : memory_(memory) {
    const auto across = [&](Lags Process::*member, std::size_t lag) HWY_ATTR {
      double lanes[kLanes];
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        lanes[lane] = (processes[std::min(lane, processes.size() - 1)].*member)[lag];
      }
      return hn::LoadU(kTag, lanes);
    };
    variance_ = across(&Process::autocovariances, 0);
    for (std::size_t at = 0; at < memory; ++at) {
      reversed_ar_[at] = across(&Process::ar, memory - at);
      gain_[at] = change_[at] = across(&Process::autocovariances, at + 1);
      series_state_[at] = ones_state_[at] = hn::Zero(kTag);
    }
  }

  /// The mean is found by also filtering a series of ones, and regressing on its innovations.
  void run(std::span<const double> series, bool with_mean, std::span<Filtered> results) {
    Vector log_determinant = hn::Zero(kTag);
    Vector squares = hn::Zero(kTag);
    Vector cross = hn::Zero(kTag);
    Vector ones_squares = hn::Zero(kTag);
    Vector precision = hn::Set(kTag, 1.0) / variance_;
    bool settled = false;
    for (std::size_t first = 0; first < series.size(); first += kStepsAtOnce) {
      Vector determinant = hn::Set(kTag, 1.0);
      for (const double value : series.subspan(first, std::min(kStepsAtOnce, series.size() - first))) {
        const Vector innovation = observe(series_state_, value, precision);
        squares = hn::MulAdd(innovation * precision, innovation, squares);
        if (with_mean) {
          const Vector of_ones = observe(ones_state_, 1, precision);
          cross = hn::MulAdd(of_ones * precision, innovation, cross);
          ones_squares = hn::MulAdd(of_ones * precision, of_ones, ones_squares);
        }
        determinant *= variance_;
        if (!settled) precision = update_gain(precision);
      }
      log_determinant += hn::Log(kTag, determinant);
      settled = settled || has_settled();
    }
    const Vector mean = with_mean ? cross / ones_squares : hn::Zero(kTag);
    const auto spread = [&](Vector values, auto&& field) HWY_ATTR {
      double lanes[kLanes];
      hn::StoreU(values, kTag, lanes);
      for (std::size_t lane = 0; lane < results.size(); ++lane) field(results[lane]) = lanes[lane];
    };
    spread(log_determinant, [](Filtered& result) -> double& { return result.log_determinant; });
    spread(mean, [](Filtered& result) -> double& { return result.mean; });
    spread(hn::NegMulAdd(mean, cross, squares), [](Filtered& result) -> double& { return result.squares; });
    for (std::size_t at = 0; at < memory_; ++at) {
      spread(hn::NegMulAdd(mean, ones_state_[at], series_state_[at]),
             [&](Filtered& result) -> double& { return result.next[at]; });
    }
  }

 private:
  /// Calls `visit(position, value)` with each element of `state` moved on a step; it may overwrite that one.
  template <class Visit>
  HWY_INLINE void advance(const Vector* state, Visit visit) const {
    Vector extended = reversed_ar_[0] * state[0];
    for (std::size_t at = 1; at < memory_; ++at) {
      const Vector later = state[at];
      extended = hn::MulAdd(reversed_ar_[at], later, extended);
      visit(at - 1, later);
    }
    visit(memory_ - 1, extended);
  }

  /// Returns the innovation.
  HWY_INLINE Vector observe(Vector* state, double value, Vector precision) {
    const Vector innovation = hn::Set(kTag, value) - state[0];
    advance(state, [&](std::size_t at, Vector moved)
                       HWY_ATTR { state[at] = hn::MulAdd(gain_[at] * precision, innovation, moved); });
    return innovation;
  }

  /// Returns the next innovation's precision.
  HWY_INLINE Vector update_gain(Vector precision) {
    const Vector reflection = change_[0] * precision;
    variance_ = hn::NegMulAdd(reflection, change_[0], variance_);
    advance(change_, [&](std::size_t at, Vector moved) HWY_ATTR {
      change_[at] = hn::NegMulAdd(reflection, gain_[at], moved);
      gain_[at] = hn::NegMulAdd(reflection, moved, gain_[at]);
    });
    return hn::Set(kTag, 1.0) / variance_;
  }

  /// The gain moves by the square of `change_`, which is then lost in rounding.
  [[nodiscard]] bool has_settled() const {
    Vector largest = hn::Zero(kTag);
    for (std::size_t at = 0; at < memory_; ++at) largest = hn::Max(largest, hn::Abs(change_[at]));
    return hn::AllTrue(kTag, largest < hn::Set(kTag, 1e-9));
  }

  Vector variance_;  // Of the next innovation.
  Vector reversed_ar_[kMaxLags];
  Vector gain_[kMaxLags];    // Times the variance.
  Vector change_[kMaxLags];  // The state's covariance falls by its outer product over the variance.
  Vector series_state_[kMaxLags];
  Vector ones_state_[kMaxLags];
  std::size_t memory_;
};

void filter_processes(std::span<const double> series, bool with_mean, std::size_t memory,
                      std::span<const Process> processes, std::span<Filtered> results) {
  for (std::size_t first = 0; first < processes.size(); first += kLanes) {
    const std::size_t count = std::min(kLanes, processes.size() - first);
    LaneFilter(processes.subspan(first, count), memory).run(series, with_mean, results.subspan(first, count));
  }
}

}  // namespace moviola::arima::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola::arima {

HWY_EXPORT(filter_processes);

void filter(std::span<const double> series, bool with_mean, std::size_t memory,
            std::span<const Process> processes, std::span<Filtered> results) {
  HWY_DYNAMIC_DISPATCH(filter_processes)(series, with_mean, memory, processes, results);
}

}  // namespace moviola::arima
#endif

// The Kalman filter in the form of Morf, Sidhu and Kailath (1974), which Melard (1984, AS 197) uses for ARMA
// likelihoods: it updates two vectors in place of the covariance matrix. The state is the next `memory`
// forecasts. It needs every step to be alike, so it cannot pass over a gap.
#include <algorithm>

#include "models/series/filter.hpp"
#include "numeric/fixed_width_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/series/filter_simd.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "models/series/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace moviola::arima::HWY_NAMESPACE {

class LaneFilter {
 public:
  explicit LaneFilter(std::span<const Process> processes) : memory_(processes[0].memory()) {
    variance_ = across(processes, &Process::autocovariances, 0);
    for (std::size_t at = 0; at < memory_; ++at) {
      lags_[at].reversed_ar = across(processes, &Process::ar, memory_ - 1 - at);
      lags_[at].gain = lags_[at].change = across(processes, &Process::autocovariances, at + 1);
      lags_[at].series_state = lags_[at].ones_state = hn::Zero(kTag);
    }
  }

  void run(std::span<const double> series, bool with_mean, std::span<Filtered> results) {
    LikelihoodSums sums;
    Vector precision = hn::Set(kTag, 1.0) / variance_;
    bool settled = false;
    for (std::size_t first = 0; first < series.size(); first += kStepsAtOnce) {
      for (const double value : series.subspan(first, std::min(kStepsAtOnce, series.size() - first))) {
        const Vector innovation = observe(&Lag::series_state, value, precision);
        sums.add(innovation, variance_, precision);
        if (with_mean) sums.add_ones(observe(&Lag::ones_state, 1, precision), innovation, precision);
        if (!settled) precision = update_gain(precision);
      }
      sums.take_logarithm();
      settled = settled || has_settled();
    }
    sums.write(with_mean, results);
  }

 private:
  struct Lag {
    Vector reversed_ar;
    Vector gain;    // Times the variance.
    Vector change;  // The state's covariance falls by its outer product over the variance.
    Vector series_state;
    Vector ones_state;
  };

  /// Calls `visit(lag, value)` with each element of `state` moved on a step; it may overwrite that one.
  template <class Visit>
  HWY_INLINE void advance(Vector Lag::*state, Visit visit) {
    Vector extended = lags_[0].reversed_ar * lags_[0].*state;
    for (std::size_t at = 1; at < memory_; ++at) {
      const Vector later = lags_[at].*state;
      extended = hn::MulAdd(lags_[at].reversed_ar, later, extended);
      visit(lags_[at - 1], later);
    }
    visit(lags_[memory_ - 1], extended);
  }

  /// Returns the innovation.
  HWY_INLINE Vector observe(Vector Lag::*state, double value, Vector precision) {
    const Vector innovation = hn::Set(kTag, value) - lags_[0].*state;
    advance(state, [&](Lag& lag, Vector moved)
                       HWY_ATTR { lag.*state = hn::MulAdd(lag.gain * precision, innovation, moved); });
    return innovation;
  }

  /// Returns the next innovation's precision.
  HWY_INLINE Vector update_gain(Vector precision) {
    const Vector reflection = lags_[0].change * precision;
    variance_ = hn::NegMulAdd(reflection, lags_[0].change, variance_);
    advance(&Lag::change, [&](Lag& lag, Vector moved) HWY_ATTR {
      lag.change = hn::NegMulAdd(reflection, lag.gain, moved);
      lag.gain = hn::NegMulAdd(reflection, moved, lag.gain);
    });
    return hn::Set(kTag, 1.0) / variance_;
  }

  /// The gain moves by the square of the change, which is then lost in rounding.
  [[nodiscard]] bool has_settled() const {
    Vector largest = hn::Zero(kTag);
    for (std::size_t at = 0; at < memory_; ++at) largest = hn::Max(largest, hn::Abs(lags_[at].change));
    return hn::AllTrue(kTag, largest < hn::Set(kTag, 1e-9));
  }

  Vector variance_;  // Of the next innovation.
  std::size_t memory_;
  Lag lags_[kMaxLag];
};

void filter_processes(std::span<const double> series, bool with_mean, std::span<const Process> processes,
                      std::span<Filtered> results) {
  for (std::size_t first = 0; first < processes.size(); first += kLanes) {
    LaneFilter(processes.subspan(first)).run(series, with_mean, results.subspan(first));
  }
}

}  // namespace moviola::arima::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola::arima {

HWY_EXPORT(filter_processes);

void filter(std::span<const double> series, bool with_mean, std::span<const Process> processes,
            std::span<Filtered> results) {
  HWY_DYNAMIC_DISPATCH(filter_processes)(series, with_mean, processes, results);
}

}  // namespace moviola::arima
#endif

#include <algorithm>

#include "models/series/filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/series/filter_simd.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include "models/series/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace moviola::arima::HWY_NAMESPACE {

void filter_lanes(std::span<const double> series, bool with_mean, std::span<const Process> processes,
                  std::span<Filtered> results) {
  Gains gains(processes);
  Vector series_state[kMaxLag];
  Vector ones_state[kMaxLag];
  for (std::size_t at = 0; at < processes[0].memory(); ++at)
    series_state[at] = ones_state[at] = hn::Zero(kTag);
  LikelihoodSums sums;
  bool settled = false;
  for (std::size_t first = 0; first < series.size(); first += kStepsAtOnce) {
    for (const double value : series.subspan(first, std::min(kStepsAtOnce, series.size() - first))) {
      const Vector innovation = gains.observe(series_state, hn::Set(kTag, value));
      sums.add(innovation, gains.variance(), gains.precision());
      if (with_mean)
        sums.add_ones(gains.observe(ones_state, hn::Set(kTag, 1.0)), innovation, gains.precision());
      if (!settled) gains.update();
    }
    sums.take_logarithm();
    settled = settled || gains.has_settled();
  }
  sums.write(with_mean, results);
}

void filter_processes(std::span<const double> series, bool with_mean, std::span<const Process> processes,
                      std::span<Filtered> results) {
  for (std::size_t first = 0; first < processes.size(); first += kLanes) {
    filter_lanes(series, with_mean, processes.subspan(first), results.subspan(first));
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

// What the two filters share. Each step of a filter waits for the one before, so the lanes of a vector hold
// different processes. Highway includes this once for each instruction set.
#if defined(MOVIOLA_SERIES_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOVIOLA_SERIES_LANES_INL
#undef MOVIOLA_SERIES_LANES_INL
#else
#define MOVIOLA_SERIES_LANES_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <span>
#include <vector>

#include "models/series/filter.hpp"

HWY_BEFORE_NAMESPACE();
namespace moviola::arima::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> kTag;
constexpr std::size_t kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

/// The variances of so many steps can be multiplied without overflow, and share one logarithm.
constexpr std::size_t kStepsAtOnce = 16;

/// One element of each process. Spare lanes repeat the last.
HWY_INLINE Vector across(std::span<const Process> processes, std::vector<double> Process::*member,
                         std::size_t at) {
  double lanes[kLanes];
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    lanes[lane] = (processes[std::min(lane, processes.size() - 1)].*member)[at];
  }
  return hn::LoadU(kTag, lanes);
}

/// Adds up a likelihood. The mean is found by also filtering a series of ones, and regressing on its
/// innovations.
class LikelihoodSums {
 public:
  LikelihoodSums() {
    log_determinant_ = squares_ = cross_ = ones_squares_ = hn::Zero(kTag);
    determinant_ = hn::Set(kTag, 1.0);
  }

  HWY_INLINE void add(Vector innovation, Vector variance, Vector precision) {
    squares_ = hn::MulAdd(innovation * precision, innovation, squares_);
    determinant_ *= variance;
  }

  HWY_INLINE void add_ones(Vector of_ones, Vector innovation, Vector precision) {
    cross_ = hn::MulAdd(of_ones * precision, innovation, cross_);
    ones_squares_ = hn::MulAdd(of_ones * precision, of_ones, ones_squares_);
  }

  /// Due every kStepsAtOnce steps, and after the last.
  HWY_INLINE void take_logarithm() {
    log_determinant_ += hn::Log(kTag, determinant_);
    determinant_ = hn::Set(kTag, 1.0);
  }

  HWY_INLINE void write(bool with_mean, std::span<Filtered> results) const {
    const Vector mean = with_mean ? cross_ / ones_squares_ : hn::Zero(kTag);
    spread(log_determinant_, &Filtered::log_determinant, results);
    spread(mean, &Filtered::mean, results);
    spread(ones_squares_, &Filtered::mean_precision, results);
    spread(hn::NegMulAdd(mean, cross_, squares_), &Filtered::squares, results);
  }

 private:
  static HWY_INLINE void spread(Vector values, double Filtered::*field, std::span<Filtered> results) {
    double lanes[kLanes];
    hn::StoreU(values, kTag, lanes);
    for (std::size_t lane = 0; lane < std::min(kLanes, results.size()); ++lane)
      results[lane].*field = lanes[lane];
  }

  Vector log_determinant_;
  Vector determinant_;
  Vector squares_;
  Vector cross_;
  Vector ones_squares_;
};

}  // namespace moviola::arima::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

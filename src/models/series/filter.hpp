#pragma once

#include <array>
#include <span>

namespace moviola::arima {

inline constexpr std::size_t kMaxLags = 30;
using Lags = std::array<double, kMaxLags + 1>;

/// A stationary ARMA process with shocks of variance 1. Positions are lags, and unused ones hold zero.
struct Process {
  Lags ar{};
  Lags ma{};
  Lags autocovariances{};
};

/// The parts of a series' Gaussian likelihood, given its covariance matrix V.
struct Filtered {
  double log_determinant = 0;  ///< Of V.
  double mean = 0;             ///< By generalised least squares.
  double squares = 0;          ///< (series - mean)' inv(V) (series - mean).
  Lags next{};                 ///< From position 0, the first `memory` forecasts less the mean.
};

/// Filters `series` through each process, several at once. `memory` is at least 1 and at least their longest
/// lag. Without `with_mean` the mean is zero.
void filter(std::span<const double> series, bool with_mean, std::size_t memory,
            std::span<const Process> processes, std::span<Filtered> results);

}  // namespace moviola::arima

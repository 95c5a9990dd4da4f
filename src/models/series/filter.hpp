#pragma once

#include <span>

#include "models/series/process.hpp"

namespace moviola::arima {

/// The parts of a series' Gaussian likelihood, given its covariance matrix V.
struct Filtered {
  double log_determinant = 0;  ///< Of V.
  double mean = 0;             ///< By generalised least squares.
  double mean_precision = 0;   ///< One over its variance.
  double squares = 0;          ///< (series - mean)' inv(V) (series - mean).
  double variance = 0;         ///< Of the process: any element of V's diagonal.
};

/// With a variance past this, a process is so near a unit root that the filters lose too many digits.
inline constexpr double kLargestVariance = 1e11;

/// Filters a differenced series without gaps through each process, several at once. They have the same
/// memory. Without `with_mean` the mean is zero.
void filter(std::span<const double> series, bool with_mean, std::span<const Process> processes,
            std::span<Filtered> results);

}  // namespace moviola::arima

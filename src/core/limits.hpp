#pragma once

#include <cstddef>
#include <string_view>

namespace moviola {

// Every stated limit. docs/limits.md lists them for users.
inline constexpr std::size_t kMiB = std::size_t{1} << 20U;
inline constexpr std::size_t kMaxSpecBytes = 1 * kMiB;
inline constexpr std::size_t kMaxSpecDepth = 32;
inline constexpr std::size_t kMaxSpecValues = 200'000;  ///< After aliases are expanded.
inline constexpr std::size_t kMaxExtendsDepth = 16;
inline constexpr std::size_t kMaxCells = 1'000'000;
inline constexpr std::size_t kMaxRuns = 20'000'000;
inline constexpr std::size_t kMaxTuningCandidates = 100'000;
inline constexpr std::size_t kMaxForecastSteps = 1'000'000;    ///< Past the last known value.
inline constexpr std::size_t kMaxWorkbookBytes = 1024 * kMiB;  ///< Unpacked.
inline constexpr std::size_t kMaxDownloadBytes = 1024 * kMiB;
inline constexpr std::size_t kMaxPairingTeams = 500;  ///< The table has a row for every two of them.
inline constexpr std::size_t kMaxModelBytes = 4096 * kMiB;

/// Throws FitError if `what` needs more than kMaxModelBytes.
void require_model_memory(double bytes, std::string_view what);

}  // namespace moviola

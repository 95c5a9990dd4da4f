#pragma once

#include <filesystem>
#include <string>

namespace moviola {

struct Agreement {
  bool agrees = false;
  std::string description;
};

/// Compares summary.csv and runs.csv of two folders, in the columns that they had `then`. Numbers that differ
/// only as rounding on another CPU makes them differ still agree.
Agreement compare_results(const std::filesystem::path& then, const std::filesystem::path& now);

}  // namespace moviola

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/read/file_set.hpp"

namespace moviola {

/// Finds files by their checksum: under the folders in RUNNER_DATA, then in the cache, then at their URL.
class PinnedFinder {
 public:
  /// It looks in the folders `nearby` too, but not below them.
  explicit PinnedFinder(bool offline, std::vector<std::filesystem::path> nearby = {})
      : offline_(offline), nearby_(std::move(nearby)) {}

  /// Throws InputError saying what to put where.
  std::filesystem::path find(const PinnedFile& file);

  /// In those folders alone.
  std::optional<std::filesystem::path> find_local(const PinnedFile& file);

 private:
  struct Candidate {
    std::filesystem::path path;
    std::uintmax_t size = 0;
    std::optional<std::string> sha256;
  };

  [[nodiscard]] std::vector<Candidate> list_candidates() const;

  bool offline_;
  std::vector<std::filesystem::path> nearby_;
  std::optional<std::vector<Candidate>>
      candidates_;  // Each is hashed at most once, however many files are sought.
};

}  // namespace moviola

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
  explicit PinnedFinder(bool offline) : offline_(offline) {}

  /// Throws InputError saying what to put where.
  std::filesystem::path find(const PinnedFile& file);

 private:
  struct Candidate {
    std::filesystem::path path;
    std::uintmax_t size = 0;
    std::optional<std::string> sha256;
  };

  static std::vector<Candidate> list_candidates();
  std::optional<std::filesystem::path> find_local(const PinnedFile& file);

  bool offline_;
  std::optional<std::vector<Candidate>>
      candidates_;  // Each is hashed at most once, however many files are sought.
};

}  // namespace moviola

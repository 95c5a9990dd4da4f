#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "run/output/output_folder.hpp"
#include "run/plan/plan.hpp"
#include "run/store/build_info.hpp"

namespace moviola {

inline constexpr const char* kManifestFile = "manifest.json";
/// What a shard writes in its place.
inline constexpr const char* kShardFile = "shard.json";

Json sources_to_json(const SpecSources& sources);
SpecSources sources_from_json(const Json& json);

/// How one run of the command went.
struct Effort {
  std::size_t trained = 0;
  std::size_t reused = 0;
  std::size_t failed = 0;
  int threads = 1;
  int ranks = 1;
  double seconds = 0;
  Machines machines;  ///< Each run was trained on one of these.
};

std::string manifest_text(const Plan& plan, const Effort& effort, const FileList& files);

/// Something that differs between a manifest and now.
struct ManifestChange {
  enum class Of { data, program, surroundings };
  Of of;
  std::string description;
};

/// The parts of a manifest that are read back.
struct Manifest {
  /// Throws InputError if it is missing, damaged or from a later version.
  static Manifest read(const std::filesystem::path& path);

  /// Of an output folder, and among its own `files`. Empty unless it can be read, since nothing else tells
  /// which files are the runner's.
  static Manifest of_folder(const std::filesystem::path& folder);

  [[nodiscard]] std::vector<ManifestChange> changes(const Plan& plan) const;
  /// As LoadContext::moved: the data that is gone from its path, but is in `folder`, in one of the two above
  /// it or under RUNNER_DATA.
  [[nodiscard]] std::map<std::filesystem::path, std::filesystem::path> moved_data(
      const std::filesystem::path& folder) const;
  /// What the results of `plan` would replace, in words; empty if it is the same experiment, or none.
  [[nodiscard]] std::string other_experiment(const Plan& plan) const;

  SpecSources sources;
  std::string spec;                               ///< As JSON, with sorted keys.
  std::vector<std::filesystem::path> data_paths;  ///< For each checksum; empty for a download.
  std::map<std::string, std::string> build;
  Machines machines;
  std::map<std::string, std::string> fingerprints;
  std::vector<std::string> checksums;
  std::size_t failed_runs = 0;
  FileList files;
};

}  // namespace moviola

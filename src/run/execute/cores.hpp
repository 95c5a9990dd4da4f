#pragma once

#include <filesystem>
#include <optional>

namespace moviola {

/// The cores that this process may use: under Slurm or taskset, or in a container, fewer than the machine
/// has.
int usable_cores();

/// The tightest CPU quota of this process's control groups, rounded up to whole cores. `root` holds proc/ and
/// sys/.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace moviola

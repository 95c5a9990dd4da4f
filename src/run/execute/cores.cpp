#include "run/execute/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>

namespace moviola {
namespace {

/// A group may use `quota` microseconds of each `period`. With no limit, version 2 of control groups writes
/// "max" and version 1 writes -1.
std::optional<int> quota_of_group(const std::filesystem::path& group) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  std::optional<int> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string name;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, name)) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // The groups above bind too, and a container may see its own as the topmost.
    std::filesystem::path group = root / (is_version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    for (const std::filesystem::path& step : std::filesystem::path(name)) {
      group /= step.relative_path();
      if (const auto quota = quota_of_group(group)) tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

int usable_cores() {
  cpu_set_t allowed;  // Too small for a machine of over 1,024 cores, where the call fails.
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  return std::min(cores, cpu_quota().value_or(cores));
}

}  // namespace moviola

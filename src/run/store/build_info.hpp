#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace moviola {

extern const char* const kVersion;
extern const char* const kCommit;

/// The linker's hash of the running program, which changes with any of its code, a user's own models
/// included.
const std::string& build_id();

/// What changes the bits that one build computes: blas, simd, libc and cpu.
using Machine = std::map<std::string, std::string>;
/// Those that share an experiment's runs, as ranks or as shards.
using Machines = std::set<Machine>;
Machine this_machine();

/// Version, commit, build, compiler and armadillo, and then the facts of this machine.
std::vector<std::pair<std::string, std::string>> build_facts();

}  // namespace moviola

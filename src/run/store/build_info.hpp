#pragma once

#include <string>
#include <utility>
#include <vector>

namespace moviola {

extern const char* const kVersion;
extern const char* const kCommit;

/// The linker's hash of the running program, which changes with any of its code, a user's own models
/// included.
const std::string& build_id();

/// What may change results between machines: version, commit, build, compiler, armadillo, blas, simd, cpu.
std::vector<std::pair<std::string, std::string>> build_facts();

}  // namespace moviola

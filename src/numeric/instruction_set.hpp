#pragma once

#include <string>

namespace moviola {

/// Holds the vector code to AVX2 if the environment says RUNNER_SIMD=avx2, and throws InputError for any
/// other value. Call it before any work or thread starts.
void limit_instruction_set_from_environment();

/// Highway's name for the instruction set that the vector code runs with, such as "AVX2".
std::string instruction_set_description();

}  // namespace moviola

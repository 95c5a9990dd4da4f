#pragma once

#include <string>

namespace moviola {

/// Holds OpenBLAS to one thread, since its bits change with its thread count and runs are parallel already.
/// Throws if it is the serial build, which gives wrong results when two threads call it.
void pin_blas_to_one_thread();

/// OpenBLAS's version and the kernel that it chose.
std::string blas_description();

}  // namespace moviola

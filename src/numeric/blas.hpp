#pragma once

#include <string>

namespace moviola {

/// Holds OpenBLAS to one thread, since its bits change with its thread count and runs are parallel already.
/// Every thread that computes calls it, because the OpenMP build keeps a count for each. Throws if it is the
/// serial build, which gives wrong results when two threads call it.
void pin_blas_to_one_thread();

/// Pins OpenBLAS while it lives. The last one to end gives the program its own count back.
class BlasPin {
 public:
  BlasPin();
  BlasPin(const BlasPin&) = delete;
  BlasPin& operator=(const BlasPin&) = delete;
  ~BlasPin();

 private:
  int openmp_threads_before_ = 1;
};

/// OpenBLAS's version and the kernel that it chose.
std::string blas_description();

}  // namespace moviola

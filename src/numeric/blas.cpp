#include "numeric/blas.hpp"

#include <dlfcn.h>

#include <mutex>

#include "core/error.hpp"

// OpenBLAS's own header clashes with Armadillo's declarations of the same routines.
extern "C" {
void openblas_set_num_threads(int threads);
int openblas_get_num_threads();
int openblas_get_parallel();
char* openblas_get_config();
}

namespace moviola {
namespace {

std::recursive_mutex blas_setting;  // Setting the count, or asking for the description, is not thread-safe.
int blas_pins = 0;
int blas_threads_before = 1;

/// OpenBLAS's OpenMP build goes by OpenMP's count for the calling thread, which its own setter leaves alone
/// in later versions. Returns the count before. The OpenMP library is whichever OpenBLAS has brought.
int set_openmp_threads(int threads) {
  constexpr int kOpenMpBuild = 2;
  const auto get = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_max_threads"));
  const auto set = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "omp_set_num_threads"));
  if (openblas_get_parallel() != kOpenMpBuild || get == nullptr || set == nullptr) return threads;
  const int before = get();
  set(threads);
  return before;
}

}  // namespace

void pin_blas_to_one_thread() {
  if (openblas_get_parallel() == 0) {
    throw InputError(
        "this OpenBLAS is the serial build, which is not thread-safe; install libopenblas0-pthread");
  }
  const std::scoped_lock lock(blas_setting);
  openblas_set_num_threads(1);
  set_openmp_threads(1);
}

BlasPin::BlasPin() {
  const std::scoped_lock lock(blas_setting);
  if (blas_pins == 0) blas_threads_before = openblas_get_num_threads();
  openmp_threads_before_ = set_openmp_threads(1);
  pin_blas_to_one_thread();
  ++blas_pins;
}

BlasPin::~BlasPin() {
  const std::scoped_lock lock(blas_setting);
  if (--blas_pins == 0) openblas_set_num_threads(blas_threads_before);
  set_openmp_threads(openmp_threads_before_);
}

std::string blas_description() {
  const std::scoped_lock lock(blas_setting);
  return openblas_get_config();
}

}  // namespace moviola

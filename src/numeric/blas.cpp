#include "numeric/blas.hpp"

#include "core/error.hpp"

// OpenBLAS's own header clashes with Armadillo's declarations of the same routines.
extern "C" {
void openblas_set_num_threads(int threads);
int openblas_get_parallel();
char* openblas_get_config();
int blas_thread_shutdown_();
}

namespace moviola {

void pin_blas_to_one_thread() {
  if (openblas_get_parallel() == 0) {
    throw InputError(
        "this OpenBLAS is the serial build, which is not thread-safe; install libopenblas0-pthread");
  }
  // The pool was started as the library loaded, and would spin on the other cores for its first tens of
  // milliseconds.
  openblas_set_num_threads(1);
  blas_thread_shutdown_();
}

std::string blas_description() { return openblas_get_config(); }

}  // namespace moviola

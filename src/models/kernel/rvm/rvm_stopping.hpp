#pragma once

#include <armadillo>
#include <stop_token>
#include <string>

#include "core/parameters.hpp"

namespace moviola {

struct RvmStopping {
  double tolerance = 0;
  int max_iterations = 0;
  arma::uword max_vectors = 0;
  std::stop_token stop;

  static RvmStopping read(Parameters& parameters, std::string_view tolerance_help);
  [[nodiscard]] RvmStopping with(std::stop_token token) const {
    return {tolerance, max_iterations, max_vectors, std::move(token)};
  }
  /// Throws FitError if a sequential solver could need too much memory.
  void check(arma::uword rows) const;
  /// For Fit::cap_reached.
  [[nodiscard]] std::string cap_note(int steps_left, arma::uword bases) const;
};

}  // namespace moviola

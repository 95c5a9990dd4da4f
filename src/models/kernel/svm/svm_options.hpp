#pragma once

#include "models/model.hpp"
#include "numeric/kernel.hpp"

namespace moviola {

/// What `svr` and `svc` both take.
struct SvmOptions {
  SvmOptions(Parameters& parameters, double default_c)
      : kernel(read_kernel(parameters)),
        c(parameters.real("c", default_c, Range::above(0),
                          "Cost of errors; larger follows the data more closely.")),
        tolerance(parameters.real("tolerance", 1e-3, Range::above(0),
                                  "Stops when the optimality conditions hold to within this.")) {}

  KernelOptions kernel;
  double c;
  double tolerance;
};

}  // namespace moviola

#pragma once

#include "run/execute/cluster.hpp"
#include "run/execute/monitor.hpp"
#include "run/execute/schedule.hpp"

namespace moviola {

struct ExecutionOptions {
  int threads = 1;
  bool fail_fast = false;
};

/// Does the scheduled runs on threads and on the cluster's ranks, and stores them as they finish. Returns how
/// many failed. What is done is stored, and every thread has ended, before it throws Cancelled, or FitError
/// for `fail_fast`.
std::size_t execute(const Plan& plan, Schedule& schedule, Store& store, Cluster& cluster,
                    const ExecutionOptions& options, const Monitor& monitor);

}  // namespace moviola

#pragma once

#include <memory>
#include <stdexcept>

#include "run/execute/cluster.hpp"
#include "run/execute/schedule.hpp"

namespace moviola {

struct ExecutionOptions {
  int threads = 1;
  bool fail_fast = false;
};

/// SIGINT or SIGTERM arrived. Workers may still be inside a fit, so the process must end without running
/// static destructors.
class Interrupted : public std::runtime_error {
 public:
  Interrupted(int signal, const std::string& message) : std::runtime_error(message), signal(signal) {}
  int signal;
};

/// Does the scheduled runs on threads and on the cluster's ranks, and stores them as they finish. Returns how
/// many failed. What is done is stored before it throws Interrupted, or FitError for `fail_fast`.
std::size_t execute(const std::shared_ptr<const Plan>& plan, const std::shared_ptr<Schedule>& schedule,
                    Store& store, Cluster& cluster, const ExecutionOptions& options);

}  // namespace moviola

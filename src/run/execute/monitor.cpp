#include "run/execute/monitor.hpp"

#include <future>

#include "core/cancellation.hpp"
#include "numeric/blas.hpp"

namespace moviola {

void Monitor::attend(RunProgress progress, const std::stop_source& abandon,
                     const std::function<void()>& task) const {
  std::future<void> outcome = std::async(std::launch::async, [&] {
    pin_blas_to_one_thread();
    task();
  });
  try {
    do {
      progress.stopping = stop.stop_requested();
      report(progress);
    } while (outcome.wait_for(kReportEvery) != std::future_status::ready);
  } catch (...) {
    std::stop_source(abandon).request_stop();
    throw;
  }
  outcome.get();
  stop_if_requested(stop);
}

}  // namespace moviola

#pragma once

#include <stdexcept>
#include <stop_token>

namespace moviola {

/// The caller asked the work to stop. It is no failure of a run, so it is never recorded as one.
class Cancelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Cheap enough for each pass of a training loop.
inline void stop_if_requested(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled("stopped on request");
}

}  // namespace moviola

#include "core/limits.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace moviola {

void require_model_memory(double bytes, std::string_view what) {
  if (bytes <= kMaxModelBytes) return;
  throw FitError(fmt::format("{} needs {:.0f} MiB, past the limit of {} MiB on a model's memory", what,
                             bytes / kMiB, kMaxModelBytes / kMiB));
}

}  // namespace moviola

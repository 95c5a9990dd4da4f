#include "numeric/instruction_set.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

#include "core/error.hpp"

namespace moviola {

void limit_instruction_set_from_environment() {
  const char* limit = std::getenv("RUNNER_SIMD");
  if (limit == nullptr || *limit == '\0') return;
  if (std::string_view(limit) != "avx2") {
    throw InputError(fmt::format("RUNNER_SIMD is '{}', but it must be 'avx2' or empty", limit));
  }
  // Better targets have lower bits. DisableTargets would not do: the next query of the processor undoes it.
  hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(HWY_AVX2 - 1));
}

std::string instruction_set_description() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

}  // namespace moviola

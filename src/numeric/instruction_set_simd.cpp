#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/error.hpp"
#include "numeric/instruction_set.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/instruction_set_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moviola::HWY_NAMESPACE {

std::int64_t running_target() { return HWY_TARGET; }

}  // namespace moviola::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moviola {

HWY_EXPORT(running_target);

// In Highway 1.0, hwy::SupportedTargets lifts a limit until its caller chooses a target again. Only the first
// dispatch may therefore call it, and that must be over before there are other threads.

void limit_instruction_set_from_environment() {
  const char* limit = std::getenv("RUNNER_SIMD");
  if (limit == nullptr || *limit == '\0') return;
  if (std::string_view(limit) != "avx2") {
    throw InputError(fmt::format("RUNNER_SIMD is '{}', but it must be 'avx2' or empty", limit));
  }
  hwy::DisableTargets(HWY_AVX2 - 1);  // Better targets have lower bits.
  HWY_DYNAMIC_DISPATCH(running_target)();
}

std::string instruction_set_description() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(running_target)()); }

}  // namespace moviola
#endif
